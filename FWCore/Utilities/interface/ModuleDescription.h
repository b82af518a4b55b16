#pragma once

#include <string>
#include <utility>

namespace edm {

  /// Says which module of the job is meant.
  class ModuleDescription {
  public:
    ModuleDescription() = default;
    ModuleDescription(std::string type, std::string label, std::string process = {}, unsigned int id = invalidID())
        : type_(std::move(type)), label_(std::move(label)), process_(std::move(process)), id_(id) {}

    /// The plugin's name.
    std::string const& moduleName() const { return type_; }
    std::string const& moduleLabel() const { return label_; }
    std::string const& processName() const { return process_; }
    /// Small, and unique in the job: fit to index an array.
    unsigned int id() const { return id_; }
    static constexpr unsigned int invalidID() { return ~0U; }

    bool operator==(ModuleDescription const&) const = default;

  private:
    std::string type_, label_, process_;
    unsigned int id_ = invalidID();
  };

}  // namespace edm
