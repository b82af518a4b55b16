#pragma once

#include <functional>
#include <memory>
#include <string>

#include "FWCore/RootIO/interface/TFileDirectory.h"
#include "FWCore/ServiceRegistry/interface/Service.h"

namespace edm {
  class ActivityRegistry;
  class ConfigurationDescriptions;
  class ParameterSet;
}  // namespace edm

/// One ROOT file for the histograms and trees of a job, with a directory for each module that uses it.
class TFileService {
public:
  static constexpr bool keepsNothingForEvents = true;

  /// For `usesResource`: ROOT lets only one thread at a time write to a file, as filling a tree does.
  static inline std::string const kSharedResource = "TFileService";

  TFileService(edm::ParameterSet const& parameters, edm::ActivityRegistry& registry);
  TFileService(TFileService const&) = delete;
  TFileService& operator=(TFileService const&) = delete;
  ~TFileService();

  static void fillDescriptions(edm::ConfigurationDescriptions& descriptions);

  TFile& file() const;

  /// The directory named after the label of the module that is calling; outside any module, the top of the file.
  TFileDirectory& tFileDirectory() const;
  /// In open-data code the service is a directory, and is passed as one.
  operator TFileDirectory&() const { return tFileDirectory(); }

  // The rest is shorthand for the same call on tFileDirectory().

  template <class T, class... Args>
  T* make(Args const&... args) const {
    return tFileDirectory().make<T>(args...);
  }

  template <class T>
  T* getObject(std::string const& name, std::string const& subdirectory = "") const {
    return tFileDirectory().getObject<T>(name, subdirectory);
  }

  TFileDirectory mkdir(std::string const& name, std::string const& description = "") const {
    return tFileDirectory().mkdir(name, description);
  }

  TDirectory* getBareDirectory(std::string const& subdirectory = "") const {
    return tFileDirectory().getBareDirectory(subdirectory);
  }

  bool cd() const { return tFileDirectory().cd(); }
  std::string fullPath() const { return tFileDirectory().fullPath(); }

protected:
  /// `write` is called when the modules' objects are in the file, and before it gets its name.
  void writeLast(std::function<void(TFile&)> write);

private:
  class Output;
  std::unique_ptr<Output> output_;
};
