#pragma once

#include <string>

#include "FWCore/Framework/interface/detail/Families.h"

namespace septum::internal {

  template <class Role>
  class LegacyFamily : public OneFamily<Role> {
  public:
    static constexpr unsigned septumInterests = globalRuns;
    template <class T>
    static constexpr unsigned septumInterestsFromMethods() {
      using Method = void(edm::LuminosityBlock const&, edm::EventSetup const&);
      constexpr bool ignoresLumis = requires {
        inheritedFrom<LegacyFamily, Method>(&T::beginLuminosityBlock);
        inheritedFrom<LegacyFamily, Method>(&T::endLuminosityBlock);
      };
      return ignoresLumis ? 0U : globalLumis | oneLumiAtATime;
    }

    LegacyFamily() {
      this->septumState().isLegacy = true;
      // They fill histograms without declaring it.
      usesResource("TFileService");
    }

    template <class T>
    static void septumHook(T& module, HookCall const& call) {
      OneFamily<Role>::septumHook(module, call);
      LegacyFamily& self = module;
      if (call.at<edm::Run>(Hook::GlobalBegin))
        self.beginRun(*call.run, *call.setup);
      else if (call.at<edm::LuminosityBlock>(Hook::GlobalBegin))
        self.beginLuminosityBlock(*call.lumi, *call.setup);
      else if (call.at<edm::LuminosityBlock>(Hook::EndSummary))
        self.endLuminosityBlock(*call.lumi, *call.setup);
      else if (call.at<edm::Run>(Hook::EndSummary))
        self.endRun(*call.run, *call.setup);
    }

  protected:
    void usesResource(std::string const& name) { this->septumState().resources.push_back(name); }

    virtual void beginRun(edm::Run const&, edm::EventSetup const&) {}
    virtual void beginLuminosityBlock(edm::LuminosityBlock const&, edm::EventSetup const&) {}
    virtual void endLuminosityBlock(edm::LuminosityBlock const&, edm::EventSetup const&) {}
    virtual void endRun(edm::Run const&, edm::EventSetup const&) {}
  };

  /// Adds the oldest forms, which take a run or lumi that can be put into. A filter's verdict there means nothing.
  template <class Role, class Verdict>
  class LegacyWriter : public LegacyFamily<Role> {
  public:
    template <class T>
    static constexpr unsigned septumInterestsFromMethods() {
      using Reading = void(edm::LuminosityBlock const&, edm::EventSetup const&);
      using Writing = Verdict(edm::LuminosityBlock&, edm::EventSetup const&);
      constexpr bool ignoresLumis = requires {
        inheritedFrom<LegacyWriter, Reading>(&T::beginLuminosityBlock);
        inheritedFrom<LegacyWriter, Reading>(&T::endLuminosityBlock);
        inheritedFrom<LegacyWriter, Writing>(&T::beginLuminosityBlock);
        inheritedFrom<LegacyWriter, Writing>(&T::endLuminosityBlock);
      };
      return ignoresLumis ? 0U : globalLumis | oneLumiAtATime;
    }

    template <class T>
    static void septumHook(T& module, HookCall const& call) {
      LegacyFamily<Role>::septumHook(module, call);
      LegacyWriter& self = module;
      if (call.at<edm::Run>(Hook::BeginProduce))
        self.beginRun(*call.run, *call.setup);
      else if (call.at<edm::LuminosityBlock>(Hook::BeginProduce))
        self.beginLuminosityBlock(*call.lumi, *call.setup);
      else if (call.at<edm::LuminosityBlock>(Hook::EndProduce))
        self.endLuminosityBlock(*call.lumi, *call.setup);
      else if (call.at<edm::Run>(Hook::EndProduce))
        self.endRun(*call.run, *call.setup);
    }

  protected:
    using LegacyFamily<Role>::beginRun, LegacyFamily<Role>::beginLuminosityBlock;
    using LegacyFamily<Role>::endRun, LegacyFamily<Role>::endLuminosityBlock;

    virtual Verdict beginRun(edm::Run&, edm::EventSetup const&) { return Verdict(); }
    virtual Verdict beginLuminosityBlock(edm::LuminosityBlock&, edm::EventSetup const&) { return Verdict(); }
    virtual Verdict endLuminosityBlock(edm::LuminosityBlock&, edm::EventSetup const&) { return Verdict(); }
    virtual Verdict endRun(edm::Run&, edm::EventSetup const&) { return Verdict(); }
  };

}  // namespace septum::internal
