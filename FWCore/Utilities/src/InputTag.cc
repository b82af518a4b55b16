#include "FWCore/Utilities/interface/InputTag.h"

#include <ostream>
#include <vector>

#include "FWCore/Utilities/interface/Exception.h"
#include "FWCore/Utilities/interface/Names.h"

namespace edm {

  namespace {
    std::vector<std::string> partsOf(std::string const& encoded, std::size_t count, char const* form) {
      auto parts = septum::internal::split(encoded, ':');
      if (parts.size() > count)
        throw Exception(errors::Configuration) << "'" << encoded << "' has too many colons: write " << form;
      parts.resize(count);
      return parts;
    }
  }  // namespace

  std::string const InputTag::kSkipCurrentProcess = "@skipCurrentProcess";
  std::string const InputTag::kCurrentProcess = "@currentProcess";

  InputTag::InputTag(std::string const& encoded) {
    auto const parts = partsOf(encoded, 3, "an InputTag as label:instance:process");
    *this = InputTag(parts[0], parts[1], parts[2]);
  }

  InputTag::InputTag(std::string label, std::string instance, std::string process)
      : label_(std::move(label)), instance_(std::move(instance)), process_(std::move(process)) {}

  InputTag::InputTag(char const* label, char const* instance, char const* process)
      : label_(label), instance_(instance), process_(process) {}

  std::string InputTag::encode() const {
    if (!process_.empty())
      return label_ + ':' + instance_ + ':' + process_;
    return instance_.empty() ? label_ : label_ + ':' + instance_;
  }

  ESInputTag::ESInputTag(std::string const& encoded) {
    auto const parts = partsOf(encoded, 2, "an ESInputTag as module:data");
    *this = ESInputTag(parts[0], parts[1]);
  }

  ESInputTag::ESInputTag(std::string module, std::string data) : module_(std::move(module)), data_(std::move(data)) {}

  std::string ESInputTag::encode() const { return module_ + ':' + data_; }

  std::ostream& operator<<(std::ostream& out, InputTag const& tag) {
    out << "InputTag:  label = " << tag.label() << ", instance = " << tag.instance();
    return tag.process().empty() ? out : out << ", process = " << tag.process();
  }

  std::ostream& operator<<(std::ostream& out, ESInputTag const& tag) { return out << tag.encode(); }

}  // namespace edm
