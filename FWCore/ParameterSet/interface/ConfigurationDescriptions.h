#pragma once

#include <string>
#include <string_view>

#include "FWCore/ParameterSet/interface/ParameterSetDescription.h"

namespace edm {
  /// How a further label's defaults differ from the plugin's. Names reach into nested sets with dots: "cuts.ptMin".
  class DescriptionCloner {
  public:
    template <class T>
    void set(std::string_view name, T const& value) {
      changes_.addParameter(name, value);
    }
    void omit(std::string_view name) { omitted_.addParameter(name, true); }

  private:
    friend struct septum::internal::DescriptionAccess;
    ParameterSet changes_;
    ParameterSet omitted_;
  };

  /// What `fillDescriptions` fills. Each label gets a generated `<label>_cfi.py`.
  class ConfigurationDescriptions {
  public:
    /// `kind` is the plugin's Python class: "EDProducer", "Source", "Service", ...
    ConfigurationDescriptions(std::string_view kind, std::string_view pluginName);
    ConfigurationDescriptions(ConfigurationDescriptions const&) = delete;
    ConfigurationDescriptions& operator=(ConfigurationDescriptions const&) = delete;
    ~ConfigurationDescriptions();

    void add(std::string_view label, ParameterSetDescription const&);
    /// Varies the description given to `addDefault`, or else the first one.
    void add(std::string_view label, DescriptionCloner const&);
    void addWithDefaultLabel(ParameterSetDescription const&);
    void addDefault(ParameterSetDescription const&);

    void setComment(std::string_view);
    std::string const& comment() const;

    /// Uses the description with that label; failing that the default one; failing that the first.
    void validate(ParameterSet&, std::string_view moduleLabel) const;

  private:
    friend struct septum::internal::DescriptionAccess;
    septum::internal::PluginDescriptions* content_;  // Owned.
  };

  /// "MyAna" gives "myAna", "HLTFoo" gives "hltFoo".
  std::string defaultModuleLabel(std::string_view pluginName);
}  // namespace edm
