#pragma once

#include <atomic>
#include <typeinfo>

namespace septum::internal {

  // The one place in the process that points to the service with this interface; null while there is none.
  // It outlives every ServiceSet, so callers may keep the reference.
  std::atomic<void*>& serviceCell(std::type_info const& interface);

  // When called from a service's constructor, constructs the configured service with this interface. Else null.
  void* constructServiceEarly(std::type_info const& interface);

  [[noreturn]] void throwServiceNotFound(std::type_info const& interface);

  template <class T>
  T* findService() {
    static std::atomic<void*> const& cell = serviceCell(typeid(T));
    void* service = cell.load(std::memory_order_acquire);
    return static_cast<T*>(service != nullptr ? service : constructServiceEarly(typeid(T)));
  }

}  // namespace septum::internal
