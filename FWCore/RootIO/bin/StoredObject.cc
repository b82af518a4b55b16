#include "FWCore/RootIO/bin/StoredObject.h"

#include <TBufferFile.h>
#include <TCollection.h>

#include "FWCore/RootIO/bin/Refusal.h"

namespace septum::internal::merging {

  StoredObject::StoredObject(TKey& key) : type_(TClass::GetClass(key.GetClassName())) {
    if (!type_)
      throw Refusal("its class " + std::string(key.GetClassName()) + " is not known, nor described in the file");
    own(key.ReadObjectAny(nullptr));
  }

  StoredObject::StoredObject(TObject const& member) : type_(member.IsA()) { own(dynamic_cast<void*>(member.Clone())); }

  void StoredObject::own(void* address) {
    if (!address)
      throw Refusal("it cannot be read");
    address_.reset(address, [type = type_](void* object) { type->Destructor(object); });
    // Or closing the file would delete it.
    if (auto const moveTo = type_->GetDirectoryAutoAdd())
      moveTo(address, nullptr);
    if (auto* const members = as<TCollection>())
      members->SetOwner();
  }

  std::string StoredObject::bytes() const {
    TBufferFile buffer(TBuffer::kWrite);
    buffer.MapObject(address(), type_);
    type_->Streamer(address(), buffer);
    return {buffer.Buffer(), static_cast<std::size_t>(buffer.Length())};
  }

}  // namespace septum::internal::merging
