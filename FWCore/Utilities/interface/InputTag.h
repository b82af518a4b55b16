#pragma once

#include <iosfwd>
#include <string>

namespace edm {

  /// Names a product: the label of its module, its instance name and the process that made it.
  class InputTag {
  public:
    static std::string const kSkipCurrentProcess;
    static std::string const kCurrentProcess;

    InputTag() = default;
    /// From `label[:instance[:process]]`.
    InputTag(std::string const& encoded);
    InputTag(std::string label, std::string instance, std::string process = {});
    // Without this, `{"label", "instance"}` could also mean a string made from two iterators.
    InputTag(char const* label, char const* instance, char const* process = "");

    std::string const& label() const { return label_; }
    std::string const& instance() const { return instance_; }
    std::string const& process() const { return process_; }
    bool willSkipCurrentProcess() const { return process_ == kSkipCurrentProcess; }
    bool isUninitialized() const { return label_.empty(); }
    std::string encode() const;

    bool operator==(InputTag const&) const = default;

  private:
    std::string label_, instance_, process_;
  };

  /// Names EventSetup data: the label of its module and the label of the data.
  class ESInputTag {
  public:
    ESInputTag() = default;
    /// From `module:data`, or an empty string.
    ESInputTag(std::string const& encoded);
    ESInputTag(std::string module, std::string data);
    ESInputTag(char const* module, char const* data) : module_(module), data_(data) {}

    std::string const& module() const { return module_; }
    std::string const& data() const { return data_; }
    std::string encode() const;

    bool operator==(ESInputTag const&) const = default;

  private:
    std::string module_, data_;
  };

  std::ostream& operator<<(std::ostream& out, InputTag const& tag);
  std::ostream& operator<<(std::ostream& out, ESInputTag const& tag);

}  // namespace edm
