#pragma once

#include <TClass.h>
#include <TKey.h>

#include <memory>
#include <string>

namespace septum::internal::merging {

  /// An object of any class that has been read from a file, and outlives that.
  class StoredObject {
  public:
    /// Throws Refusal if it cannot be read.
    explicit StoredObject(TKey& key);
    /// A copy of a list's member.
    explicit StoredObject(TObject const& member);

    TClass& type() const { return *type_; }
    void* address() const { return address_.get(); }
    /// Null unless it is a `T`, which derives from TObject.
    template <class T>
    T* as() const {
      return type_->IsLoaded() && type_->IsTObject()
                 ? dynamic_cast<T*>(static_cast<TObject*>(type_->DynamicCast(TObject::Class(), address())))
                 : nullptr;
    }

    /// As ROOT would write it, to compare objects that have no ==.
    std::string bytes() const;

  private:
    void own(void* address);

    TClass* type_;
    std::shared_ptr<void> address_;
  };

}  // namespace septum::internal::merging
