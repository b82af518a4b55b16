#include "FWCore/Planner/interface/Conditions.h"

#include <algorithm>

#include "FWCore/Utilities/interface/CallContext.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    std::string nameOf(edm::ModuleDescription const& module) {
      return module.moduleLabel().empty() ? module.moduleName() : module.moduleLabel();
    }

    ProvidedDatum* findDatum(RecordState& record, std::type_info const& type, std::string const& label) {
      for (ProvidedDatum& datum : record.data)
        if (*datum.provision->type == type && datum.label == label)
          return &datum;
      return nullptr;
    }

    [[noreturn]] void throwNoRecord(RecordType const& type) {
      throw cms::Exception("NoRecord") << "No ESSource gives the record " << typeName(*type.info)
                                       << " an interval that holds here. Add one, such as EmptyESSource with "
                                       << "recordName = '" << typeName(*type.info) << "'.";
    }

    /// Narrows `interval` to its overlap with `other`.
    void intersect(edm::ValidityInterval& interval, edm::ValidityInterval const& other) {
      edm::IOVSyncValue const invalid;
      if (interval.first() == invalid) {
        interval = other;
      } else if (other.first() != invalid) {
        interval.setFirst(std::max(interval.first(), other.first()));
        interval.setLast(other.last() == invalid ? invalid : std::min(interval.last(), other.last()));
      }
    }
  }  // namespace

  RecordState& Conditions::recordNamed(std::string const& name) {
    RecordState& record = records_[name];
    record.name = name;
    return record;
  }

  RecordState& Conditions::recordOf(RecordType const& type) {
    RecordState& record = recordNamed(typeName(*type.info));
    if (record.dependencies.empty())
      for (auto const* dependency : type.dependencies)
        record.dependencies.push_back(&recordOf(*dependency));
    return record;
  }

  void Conditions::add(ConditionModule added, edm::ModuleDescription named, std::string const& labelSuffix, int rank) {
    auto const& [module, description] = modules_.emplace_back(std::move(added), std::move(named));
    if (module.finder)
      for (auto const& key : module.finder->findingForRecords())
        recordNamed(key.name()).finders.push_back(module.finder);
    if (!module.producer)
      return;
    for (auto const& provision : provisionsOf(*module.producer)) {
      RecordState& record = recordOf(*provision->record);
      std::string const label = provision->label + labelSuffix;
      ProvidedDatum* const known = findDatum(record, *provision->type, label);
      if (known && known->rank == rank)
        known->rival = &description;
      if (known && known->rank >= rank)
        continue;
      record.data.remove_if([&](ProvidedDatum const& datum) { return &datum == known; });
      record.data.emplace_back(Datum{&record}, provision.get(), &description, label, rank);
    }
  }

  void Conditions::finishAdding() {
    for (auto const& [name, record] : records_)
      for (ProvidedDatum const& datum : record.data)
        if (datum.rival)
          throw cms::Exception("EventSetupConflict")
              << "Both '" << nameOf(*datum.module) << "' and '" << nameOf(*datum.rival) << "' provide "
              << typeName(*datum.provision->type) << " with the label '" << datum.label << "' in " << name
              << ". Remove one, or choose with process.prefer().";
    for (auto const& [module, description] : modules_)
      if (module.producer)
        for (auto const& provision : provisionsOf(*module.producer))
          for (auto const& request : provision->requests)
            resolve(*request);
  }

  void Conditions::resolve(ConditionRequest& request) {
    auto const record = records_.find(typeName(*request.record->info));
    ProvidedDatum* const datum =
        record == records_.end() ? nullptr : findDatum(record->second, *request.type, request.tag.data());
    if (datum && (request.tag.module().empty() || request.tag.module() == nameOf(*datum->module)))
      request.datum = datum;
  }

  bool Conditions::holdsAt(edm::IOVSyncValue const& point) const {
    return std::all_of(records_.begin(), records_.end(), [&](auto const& entry) {
      return entry.second.finders.empty() || entry.second.ownInterval.validFor(point);
    });
  }

  bool Conditions::holdsThroughout(edm::RunNumber_t run) const {
    return holdsAt({{run, 0, 0}, edm::Timestamp::beginOfTime()}) &&
           holdsAt({{run, edm::EventID::maxLuminosityBlockNumber(), 0}, edm::Timestamp::endOfTime()});
  }

  void Conditions::advance(edm::IOVSyncValue const& point) {
    ++advances_;
    for (auto& [name, record] : records_)
      advance(record, point);
  }

  void Conditions::advance(RecordState& record, edm::IOVSyncValue const& point) {
    if (std::exchange(record.visited, advances_) == advances_)
      return;
    bool changed = false;
    if (!record.ownInterval.validFor(point)) {
      edm::ValidityInterval found;
      for (auto* finder : record.finders)
        intersect(found, finder->findIntervalFor(edm::eventsetup::EventSetupRecordKey(record.name), point));
      changed = std::exchange(record.ownInterval, found).first() != found.first();
    }
    record.interval = record.ownInterval;
    for (auto* dependency : record.dependencies) {
      advance(*dependency, point);
      changed |= dependency->changed == advances_;
      intersect(record.interval, dependency->interval);
    }
    if (!changed)
      return;
    record.changed = advances_;
    ++record.cacheIdentifier;
    for (ProvidedDatum& datum : record.data) {
      datum.isMade = false;
      datum.value.reset();
    }
  }

  RecordValidity const* Conditions::findValid(RecordType const& type, bool required) const {
    auto const found = records_.find(typeName(*type.info));
    if (found != records_.end() && found->second.isValid())
      return &found->second;
    if (required)
      throwNoRecord(type);
    return nullptr;
  }

  void const* Conditions::fetch(ConditionRequest const& request) {
    auto* const datum = static_cast<ProvidedDatum*>(request.datum);
    if (!datum || !datum->isMade.load(std::memory_order_acquire)) {
      findValid(*request.record, true);
      if (!datum)
        return nullptr;
      make(*datum);
    }
    return datum->value.get();
  }

  void Conditions::make(ProvidedDatum& datum) {
    std::lock_guard const lock(mutex_);
    if (datum.isMade)
      return;
    if (std::exchange(datum.isBeingMade, true))
      throw cms::Exception("EventSetupCycle") << typeName(*datum.provision->type) << " is needed to make itself.";
    std::shared_ptr<void> const reset(nullptr, [&](void*) { datum.isBeingMade = false; });
    try {
      PhaseContext const phaseContext =
          currentCall && currentCall->phaseContext ? *currentCall->phaseContext : PhaseContext();
      CallScope const scope(datum.module, phaseContext);
      datum.value = datum.provision->make(edm::EventSetup(*this, edm::Transition::Event));
    } catch (cms::Exception& error) {
      error.addContext("Making " + typeName(*datum.provision->type) + " in the EventSetup module " +
                       datum.module->moduleName() + "/'" + datum.module->moduleLabel() + "'");
      throw;
    }
    datum.isMade.store(true, std::memory_order_release);
  }

  ConditionRequest const& Conditions::undeclaredRequest(ConditionRequest request) {
    std::lock_guard const lock(mutex_);
    for (auto const& known : undeclared_)
      if (*known.type == *request.type && *known.record->info == *request.record->info && known.tag == request.tag &&
          known.transition == request.transition)
        return known;
    resolve(request);
    return undeclared_.emplace_back(std::move(request));
  }

}  // namespace septum::internal
