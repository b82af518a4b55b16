#pragma once

#include <string>

#include "FWCore/Framework/interface/detail/Families.h"

namespace septum::internal {

  template <class Role>
  class LegacyFamily : public OneFamily<Role> {
  public:
    LegacyFamily() {
      // They fill histograms without declaring it.
      usesResource("TFileService");
    }

    template <class T>
    static constexpr void describeModuleClass(ModuleClassOf<T>& type) {
      using Method = void(edm::LuminosityBlock const&, edm::EventSetup const&);
      describeLegacyClass(
          type, requires {
            inheritedFrom<LegacyFamily, Method>(&T::beginLuminosityBlock);
            inheritedFrom<LegacyFamily, Method>(&T::endLuminosityBlock);
          });
    }

  protected:
    template <class T>
    static constexpr void describeLegacyClass(ModuleClassOf<T>& type, bool ignoresLumis) {
      using Self = LegacyFamily&;
      using Call = PhaseCall const&;
      OneFamily<Role>::describeModuleClass(type);
      type.isLegacy = true;
      type.on(Phase::GlobalBeginRun, [](Self self, Call call) { self.beginRun(*call.run, *call.setup); });
      type.on(Phase::GlobalEndRun, [](Self self, Call call) { self.endRun(*call.run, *call.setup); });
      if (ignoresLumis)
        return;
      type.interests |= oneLumiAtATime;
      type.on(Phase::GlobalBeginLumi, [](Self self, Call call) { self.beginLuminosityBlock(*call.lumi, *call.setup); });
      type.on(Phase::GlobalEndLumi, [](Self self, Call call) { self.endLuminosityBlock(*call.lumi, *call.setup); });
    }

    void usesResource(std::string const& name) { declarationsOf(*this).useResource(name); }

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
    static constexpr void describeModuleClass(ModuleClassOf<T>& type) {
      using Reading = void(edm::LuminosityBlock const&, edm::EventSetup const&);
      using Writing = Verdict(edm::LuminosityBlock&, edm::EventSetup const&);
      constexpr bool ignoresLumis = requires {
        inheritedFrom<LegacyWriter, Reading>(&T::beginLuminosityBlock);
        inheritedFrom<LegacyWriter, Reading>(&T::endLuminosityBlock);
        inheritedFrom<LegacyWriter, Writing>(&T::beginLuminosityBlock);
        inheritedFrom<LegacyWriter, Writing>(&T::endLuminosityBlock);
      };
      LegacyFamily<Role>::describeLegacyClass(type, ignoresLumis);

      using Self = LegacyWriter&;
      using Call = PhaseCall const&;
      constexpr Order order = Order::Products;
      type.on(Phase::GlobalBeginRun, order, [](Self self, Call call) { self.beginRun(*call.run, *call.setup); });
      type.on(Phase::GlobalEndRun, order, [](Self self, Call call) { self.endRun(*call.run, *call.setup); });
      if (ignoresLumis)
        return;
      type.on(Phase::GlobalBeginLumi, order,
              [](Self self, Call call) { self.beginLuminosityBlock(*call.lumi, *call.setup); });
      type.on(Phase::GlobalEndLumi, order,
              [](Self self, Call call) { self.endLuminosityBlock(*call.lumi, *call.setup); });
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
