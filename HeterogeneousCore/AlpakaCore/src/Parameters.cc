#include "HeterogeneousCore/AlpakaCore/interface/detail/Parameters.h"

#include "FWCore/ParameterSet/interface/Rule.h"

namespace septum::internal::portable {

  namespace {
    void addTo(edm::ParameterSetDescription const* described) {
      if (!described || !described->isLabelUnused("alpaka"))
        return;
      edm::ParameterSetDescription alpaka;
      alpaka.addUntracked<std::string>("backend", "")
          ->setComment("serial_sync, cuda_async or rocm_async, for a type that ends in @alpaka. Empty for the job's.");
      alpaka.addOptionalUntracked<bool>("synchronize")->setComment("Wait for the device after each call.");
      // They are the plugin's own copies, which were not made constant.
      const_cast<edm::ParameterSetDescription*>(described)->addUntracked("alpaka", alpaka);
    }
  }  // namespace

  void describeAlpakaParameters(edm::ConfigurationDescriptions& descriptions) {
    PluginDescriptions const& all = DescriptionAccess::of(descriptions);
    addTo(all.fallback.get());
    for (auto const& labelled : all.labelled)
      addTo(labelled.description.get());
  }

  bool wantsToSynchronize(edm::ParameterSet const& module) {
    if (!module.exists("alpaka"))
      return false;
    auto const& alpaka = module.getUntrackedParameterSet("alpaka");
    // Python has acted on it, so a module without descriptions is not to be warned that it never read it.
    static_cast<void>(alpaka.getUntrackedParameter<std::string>("backend", ""));
    return alpaka.getUntrackedParameter<bool>("synchronize", false);
  }

}  // namespace septum::internal::portable
