#pragma once

#include <atomic>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "FWCore/Framework/interface/ESProducer.h"
#include "FWCore/Utilities/interface/ModuleDescription.h"

namespace septum::internal {

  /// Who provides a datum, and its value for the current interval of its record.
  struct ProvidedDatum : Datum {
    Provision const* provision;
    edm::ModuleDescription const* module;
    std::string label;
    /// Of two modules that offer the same data, the higher rank provides it.
    int rank;
    /// A module of the same rank that also offers it.
    edm::ModuleDescription const* rival = nullptr;

    std::atomic<bool> isMade = false;
    bool isBeingMade = false;
    std::shared_ptr<void const> value = {};
  };

  struct RecordState : RecordValidity {
    bool isValid() const { return interval.first() != edm::IOVSyncValue(); }

    std::vector<edm::EventSetupRecordIntervalFinder*> finders;
    std::vector<RecordState*> dependencies;
    std::list<ProvidedDatum> data;
    /// What the finders last said; `interval` also takes in the dependencies.
    edm::ValidityInterval ownInterval;
    /// The number of the `advance` that last looked at it, and of the one that last changed it.
    unsigned long long visited = 0, changed = 0;
  };

  /// The EventSetup of a job. It holds one interval of each record, so it may advance only while no lumi is open.
  class Conditions final : public ConditionLookup {
  public:
    /// `labelSuffix` is the module's `appendToDataLabel`.
    void add(ConditionModule module, edm::ModuleDescription description, std::string const& labelSuffix, int rank);
    /// Once all are added: refuses conflicts, and resolves what the producers read.
    void finishAdding();
    void resolve(ConditionRequest& request);

    bool holdsAt(edm::IOVSyncValue const& point) const;
    /// Whether it holds at any lumi and time that this run may have.
    bool holdsThroughout(edm::RunNumber_t run) const;
    void advance(edm::IOVSyncValue const& point);

    RecordValidity const* findValid(RecordType const& type, bool required) const override;
    void const* fetch(ConditionRequest const& request) override;
    ConditionRequest const& undeclaredRequest(ConditionRequest request) override;

  private:
    RecordState& recordNamed(std::string const& name);
    RecordState& recordOf(RecordType const& type);
    void advance(RecordState& record, edm::IOVSyncValue const& point);
    void make(ProvidedDatum& datum);

    // Data may refer to the module that made it, so the modules are destroyed last.
    std::list<std::pair<ConditionModule, edm::ModuleDescription>> modules_;
    std::map<std::string, RecordState> records_;
    std::list<ConditionRequest> undeclared_;
    unsigned long long advances_ = 0;
    /// Recursive, since one producer reads another's data.
    std::recursive_mutex mutex_;
  };

}  // namespace septum::internal
