#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "FWCore/Framework/interface/EventSetup.h"
#include "FWCore/Framework/interface/Provenance.h"

namespace edm::mpl {
  template <class... Records>
  struct Vector {};
}  // namespace edm::mpl

namespace edm::eventsetup {

  /// Names a record.
  class EventSetupRecordKey {
  public:
    EventSetupRecordKey() = default;
    explicit EventSetupRecordKey(std::string name) : name_(std::move(name)) {}
    template <class Record>
    static EventSetupRecordKey makeKey() {
      return EventSetupRecordKey(TypeID(typeid(Record)).className());
    }

    char const* name() const { return name_.c_str(); }
    auto operator<=>(EventSetupRecordKey const&) const = default;

  private:
    std::string name_;
  };

  /// A group of data that all changes at the same points.
  class EventSetupRecord {
  public:
    template <class T, class Record>
    T const& get(ESGetToken<T, Record> const& token) const {
      return setup_.getData(token);
    }
    template <class T, class Record>
    ESHandle<T> getHandle(ESGetToken<T, Record> const& token) const {
      return setup_.getHandle(token);
    }
    template <class T, class Record>
    ESHandle<T> getTransientHandle(ESGetToken<T, Record> const& token) const {
      return getHandle(token);
    }

    /// Changes with each new interval; never 0.
    unsigned long long cacheIdentifier() const { return validity_->cacheIdentifier; }
    ValidityInterval const& validityInterval() const { return validity_->interval; }
    EventSetupRecordKey key() const { return EventSetupRecordKey(validity_->name); }

  protected:
    template <class T, class Record>
    ESGetToken<T, Record> undeclaredToken(ESInputTag const& tag) const {
      return ESGetToken<T, Record>(setup_.conditions_->undeclaredRequest(
          {&typeid(T), &septum::internal::recordTypeOf<Record>(), tag, setup_.transition_}));
    }

    EventSetup setup_;

  private:
    friend class edm::EventSetup;

    septum::internal::RecordValidity const* validity_ = nullptr;
  };

  template <class Record, class Dependencies>
  class DependentRecordImplementation;

  /// A record whose interval is the overlap of those of other records.
  template <class Record, class... Dependencies>
  class DependentRecordImplementation<Record, mpl::Vector<Dependencies...>> : public EventSetupRecord {
  public:
    using EventSetupRecord::get;

    template <class T>
    bool get(ESInputTag const& tag, ESHandle<T>& handle) const {
      handle = getHandle(undeclaredToken<T, Record>(tag));
      return handle.isValid();
    }
    template <class T>
    bool get(std::string const& label, ESHandle<T>& handle) const {
      return get(ESInputTag("", label), handle);
    }
    template <class T>
    bool get(ESHandle<T>& handle) const {
      return get(ESInputTag(), handle);
    }

    template <class Dependency>
    Dependency getRecord() const {
      return setup_.template get<Dependency>();
    }
    template <class Dependency>
    std::optional<Dependency> tryToGetRecord() const {
      return setup_.template tryToGet<Dependency>();
    }

  private:
    friend septum::internal::RecordType const& describeRecord(DependentRecordImplementation const*) {
      static septum::internal::RecordType const type{&typeid(Record),
                                                     {&septum::internal::recordTypeOf<Dependencies>()...}};
      return type;
    }
  };

  template <class Record>
  class EventSetupRecordImplementation : public DependentRecordImplementation<Record, mpl::Vector<>> {};

}  // namespace edm::eventsetup

namespace edm {

  /// Notices when a record has a new interval.
  template <class Record>
  class ESWatcher {
  public:
    ESWatcher() = default;
    explicit ESWatcher(std::function<void(Record const&)> onChange) : onChange_(std::move(onChange)) {}
    template <class Object, class Method>
    ESWatcher(Object* object, Method method) : ESWatcher([=](Record const& record) { (object->*method)(record); }) {}

    /// True the first time, and after each change.
    bool check(EventSetup const& setup) {
      auto const record = setup.get<Record>();
      if (std::exchange(seen_, record.cacheIdentifier()) == record.cacheIdentifier())
        return false;
      if (onChange_)
        onChange_(record);
      return true;
    }

  private:
    std::function<void(Record const&)> onChange_;
    unsigned long long seen_ = 0;
  };

}  // namespace edm

// Records and data are known by their C++ types, so there is nothing to register.
#define EVENTSETUP_RECORD_REG(...) static_assert(sizeof(__VA_ARGS__) > 0)
#define TYPELOOKUP_DATA_REG(...) static_assert(sizeof(__VA_ARGS__) > 0)
#define EVENTSETUP_DATA_REG(...) TYPELOOKUP_DATA_REG(__VA_ARGS__)
#define EVENTSETUP_DATA_DEFAULT_RECORD(Data, Record)        \
  template <>                                               \
  struct edm::eventsetup::data_default_record_trait<Data> { \
    using type = Record;                                    \
  };
