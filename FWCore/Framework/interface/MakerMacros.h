#pragma once

#include "FWCore/Framework/interface/detail/ModuleClass.h"
#include "FWCore/ParameterSet/interface/ConfigurationDescriptions.h"

/// Makes a module's class a plugin, under the name by which it is written here.
#define DEFINE_FWK_MODULE(...)                                                                   \
  static septum::internal::PluginRegistration const SEPTUM_UNIQUE_NAME(septumModule) {           \
    septum::internal::moduleCategory, #__VA_ARGS__, septum::internal::moduleEntry<__VA_ARGS__>() \
  }
