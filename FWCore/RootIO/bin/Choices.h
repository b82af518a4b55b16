#pragma once

#include <set>
#include <string>
#include <vector>

namespace septum::internal::merging {

  enum class Choice { None, Add, Same };

  /// What --add and --same say. A name is an object's path or the end of it, and may have wildcards.
  class Choices {
  public:
    void add(Choice choice, std::string name) { given_.push_back({choice, std::move(name)}); }

    /// Throws Refusal if both are said of it.
    Choice of(std::string const& path);

    /// A sentence for each name that no object has had.
    std::vector<std::string> unmatched() const;

  private:
    struct Given {
      Choice choice;
      std::string name;
      bool isUsed = false;
    };

    std::vector<Given> given_;
    std::set<std::string> paths_;
  };

}  // namespace septum::internal::merging
