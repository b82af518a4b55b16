#pragma once

#include <memory>
#include <optional>
#include <string>

#include "FWCore/Framework/interface/ESGetToken.h"
#include "FWCore/Framework/interface/ValidityInterval.h"
#include "FWCore/Utilities/interface/Exception.h"

namespace septum::internal {

  /// The current interval of a record.
  struct RecordValidity {
    std::string name;
    edm::ValidityInterval interval;
    unsigned long long cacheIdentifier = 0;
  };

  /// What stands behind an EventSetup. Any thread may ask.
  class ConditionLookup {
  public:
    /// If the record does not hold now, throws or returns null.
    virtual RecordValidity const* findValid(RecordType const& type, bool required) const = 0;
    /// Null if nothing provides the data, or its producer returns nothing.
    virtual void const* fetch(ConditionRequest const& request) = 0;
    /// For old code, which declares nothing.
    virtual ConditionRequest const& undeclaredRequest(ConditionRequest request) = 0;

  protected:
    ~ConditionLookup() = default;
  };

  [[noreturn]] void throwNoData(ConditionRequest const* request);

}  // namespace septum::internal

namespace edm {

  namespace eventsetup {
    class EventSetupRecord;
  }

  /// The answer to a request for EventSetup data. An empty one throws when it is dereferenced.
  template <class T>
  class ESHandle {
  public:
    using value_type = T;

    ESHandle() = default;
    ESHandle(T const* data, septum::internal::ConditionRequest const* request) : data_(data), request_(request) {}

    bool isValid() const { return data_ != nullptr; }
    bool failedToGet() const { return !data_ && request_; }
    explicit operator bool() const { return isValid(); }
    T const* product() const {
      if (!data_)
        septum::internal::throwNoData(request_);
      return data_;
    }
    T const* operator->() const { return product(); }
    T const& operator*() const { return *product(); }

  private:
    T const* data_ = nullptr;
    septum::internal::ConditionRequest const* request_ = nullptr;
  };

  template <class T>
  using ESTransientHandle = ESHandle<T>;

  /// The conditions that hold for the current run or lumi. Data is made when it is first asked for.
  class EventSetup {
  public:
    EventSetup() = default;
    EventSetup(septum::internal::ConditionLookup& conditions, Transition transition)
        : conditions_(&conditions), transition_(transition) {}

    template <class T, class Record>
    ESHandle<T> getHandle(ESGetToken<T, Record> const& token) const {
      return {static_cast<T const*>(fetch(requestOf(token))), requestOf(token)};
    }
    template <class T, class Record>
    ESHandle<T> getTransientHandle(ESGetToken<T, Record> const& token) const {
      return getHandle(token);
    }
    template <class T, class Record>
    T const& getData(ESGetToken<T, Record> const& token) const {
      return *getHandle(token);
    }

    /// From the type's default record, for old code.
    template <class T>
    bool getData(ESHandle<T>& handle) const {
      return get<eventsetup::default_record_t<ESHandle<T>>>().get(handle);
    }

    /// Throws `NoRecord` if no source gives the record an interval that holds now.
    template <class Record>
    Record get() const {
      Record record;
      bindRecord(record, *conditions_->findValid(septum::internal::recordTypeOf<Record>(), true));
      return record;
    }
    template <class Record>
    std::optional<Record> tryToGet() const {
      return conditions_->findValid(septum::internal::recordTypeOf<Record>(), false) ? std::optional(get<Record>())
                                                                                     : std::nullopt;
    }

  private:
    friend class eventsetup::EventSetupRecord;

    void const* fetch(septum::internal::ConditionRequest const* request) const;
    void bindRecord(eventsetup::EventSetupRecord& record, septum::internal::RecordValidity const& validity) const;

    septum::internal::ConditionLookup* conditions_ = nullptr;
    Transition transition_ = Transition::Event;
  };

}  // namespace edm
