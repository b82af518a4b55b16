#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "FWCore/Framework/interface/EventSetupRecord.h"
#include "FWCore/Framework/interface/detail/Provision.h"
#include "FWCore/ParameterSet/interface/ConfigurationDescriptions.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/PluginManager/interface/detail/Registry.h"

namespace edm {

  namespace es {
    /// The label under which data is provided.
    struct Label {
      Label() = default;
      Label(std::string label) : text(std::move(label)) {}
      Label(char const* label) : text(label) {}

      std::string text;
    };
  }  // namespace es

  /// Declares what one `produce` method reads. Helper classes take this base, which names no record.
  class ESConsumesCollector {
  public:
    explicit ESConsumesCollector(septum::internal::Provision& provision) : provision_(&provision) {}

    template <class T, class From>
    ESGetToken<T, From> consumesFrom(ESInputTag const& tag = {}) const {
      return provision_->read<T, From>(tag);
    }
    [[nodiscard]] septum::internal::PendingProvisionInput consumes(ESInputTag const& tag = {}) const {
      return {*provision_, tag};
    }
    template <class T, class From>
    ESConsumesCollector const& setConsumes(ESGetToken<T, From>& token, ESInputTag const& tag = {}) const {
      token = consumesFrom<T, From>(tag);
      return *this;
    }

  private:
    septum::internal::Provision* provision_;
  };

  template <class Record>
  class ESConsumesCollectorT : public ESConsumesCollector {
  public:
    using ESConsumesCollector::consumes;
    using ESConsumesCollector::ESConsumesCollector;

    template <class T>
    ESGetToken<T, Record> consumes(ESInputTag const& tag = {}) const {
      return consumesFrom<T, Record>(tag);
    }
  };

  /// Makes EventSetup data, on demand and once for each interval. No two `produce` methods run at the same time.
  class ESProducer {
  public:
    ESProducer() = default;
    ESProducer(ESProducer const&) = delete;
    ESProducer& operator=(ESProducer const&) = delete;
    virtual ~ESProducer() = default;

  protected:
    template <class T>
    auto setWhatProduced(T* self, es::Label const& label = {}) {
      return setWhatProduced(self, &T::produce, label);
    }

    template <class T, class Result, class Owner, class Record>
    auto setWhatProduced(T* self, Result (Owner::*method)(Record const&), es::Label const& label = {}) {
      return setWhatProduced([=](Record const& record) { return (self->*method)(record); }, label);
    }

    template <class T, class Result, class Owner, class Record>
    auto setWhatProduced(T* self, Result (Owner::*method)(Record const&) const, es::Label const& label = {}) {
      return setWhatProduced([=](Record const& record) { return (self->*method)(record); }, label);
    }

    /// The function takes the record, and returns a `unique_ptr`, `shared_ptr` or `optional`.
    template <class Function>
      requires std::is_class_v<Function>
    auto setWhatProduced(Function function, es::Label const& label = {}) {
      return septum::internal::provide<ESConsumesCollectorT>(provisions_, std::function(std::move(function)),
                                                             label.text);
    }

  private:
    friend septum::internal::Provisions& provisionsOf(ESProducer& producer) { return producer.provisions_; }

    septum::internal::Provisions provisions_;
  };

  /// Says over which intervals records hold.
  class EventSetupRecordIntervalFinder {
  public:
    virtual ~EventSetupRecordIntervalFinder() = default;

    ValidityInterval findIntervalFor(eventsetup::EventSetupRecordKey const& record, IOVSyncValue const& point) {
      ValidityInterval interval;
      setIntervalFor(record, point, interval);
      return interval;
    }
    std::vector<eventsetup::EventSetupRecordKey> const& findingForRecords() const { return records_; }

  protected:
    template <class Record>
    void findingRecord() {
      findingRecordWithKey(eventsetup::EventSetupRecordKey::makeKey<Record>());
    }
    void findingRecordWithKey(eventsetup::EventSetupRecordKey const& record) { records_.push_back(record); }

    /// Sets the interval around `point`, or leaves it invalid if the record does not exist there.
    virtual void setIntervalFor(eventsetup::EventSetupRecordKey const& record,
                                IOVSyncValue const& point,
                                ValidityInterval& interval) = 0;

  private:
    /// Sources override it; intervals are taken one at a time whatever it says.
    virtual bool isConcurrentFinder() const { return false; }

    std::vector<eventsetup::EventSetupRecordKey> records_;
  };

}  // namespace edm

#define SEPTUM_DEFINE_CONDITION_MODULE(category, kind, ...)                                                    \
  static septum::internal::PluginRegistration const SEPTUM_UNIQUE_NAME(septumConditionModule) {                \
    septum::internal::category, #__VA_ARGS__, {                                                                \
      &septum::internal::conditionModuleMaker<__VA_ARGS__>, septum::internal::describerOf<__VA_ARGS__>(), kind \
    }                                                                                                          \
  }
#define DEFINE_FWK_EVENTSETUP_MODULE(...) SEPTUM_DEFINE_CONDITION_MODULE(esProducerCategory, "ESProducer", __VA_ARGS__)
#define DEFINE_FWK_EVENTSETUP_SOURCE(...) SEPTUM_DEFINE_CONDITION_MODULE(esSourceCategory, "ESSource", __VA_ARGS__)
