#pragma once

#include <typeinfo>

#include "FWCore/ServiceRegistry/interface/detail/ServiceLookup.h"

namespace edm {

  // Reaches the job's service with the interface T, from any thread. It holds nothing, so it can be kept or remade.
  template <class T>
  class Service {
  public:
    // Not defaulted: compilers would warn of an unused variable or member, and refuse some const ones.
    Service() {}  // NOLINT(modernize-use-equals-default)

    T* operator->() const { return &**this; }
    T& operator*() const {
      T* service = septum::internal::findService<T>();
      if (service == nullptr) {
        septum::internal::throwServiceNotFound(typeid(T));
      }
      return *service;
    }

    bool isAvailable() const { return septum::internal::findService<T>() != nullptr; }
    operator bool() const { return isAvailable(); }
  };

}  // namespace edm
