#include "FWCore/RootIO/interface/TFileDirectory.h"

#include <TClass.h>

#include <mutex>

#include "FWCore/Utilities/interface/Names.h"

namespace {
  // Stream and global modules book from several threads at once, and cannot declare the shared resource.
  std::recursive_mutex bookingMutex;
}  // namespace

TFileDirectory TFileDirectory::mkdir(std::string const& name, std::string const& description) const {
  std::scoped_lock const lock{bookingMutex};
  auto* directory = getBareDirectory();
  for (auto const& part : septum::internal::split(name, '/')) {
    if (part.empty()) {
      continue;
    }
    auto* const existing = dynamic_cast<TDirectory*>(directory->GetList()->FindObject(part.c_str()));
    directory = existing != nullptr ? existing : directory->mkdir(part.c_str(), description.c_str());
    if (directory == nullptr) {
      throw cms::Exception("InvalidDirectory")
          << "Cannot make the directory '" << name << "' in '" << fullPath() << "'.";
    }
  }
  return TFileDirectory{directory};
}

TDirectory* TFileDirectory::getBareDirectory(std::string const& subdirectory) const {
  if (directory_ == nullptr) {
    throw cms::Exception("InvalidDirectory") << "This TFileDirectory is unset. Assign it the result of a mkdir call.";
  }
  std::scoped_lock const lock{bookingMutex};
  auto* const found = subdirectory.empty() ? directory_ : directory_->GetDirectory(subdirectory.c_str());
  if (found == nullptr) {
    throw cms::Exception("InvalidDirectory")
        << "There is no directory '" << subdirectory << "' in '" << fullPath() << "'.";
  }
  return found;
}

bool TFileDirectory::cd() const { return getBareDirectory()->cd(); }

std::string TFileDirectory::fullPath() const {
  std::string path;
  for (auto const* level = getBareDirectory(); level->GetMotherDir() != nullptr; level = level->GetMotherDir()) {
    path.insert(0, level->GetName() + std::string(path.empty() ? "" : "/"));
  }
  return path;
}

void TFileDirectory::adopt(std::function<TObject*()> const& construct) const {
  std::scoped_lock const lock{bookingMutex};
  // It stays the current directory: analyzers count on a following `new TTree` going there too.
  cd();
  auto* const object = construct();
  auto const isListed = [&] { return directory_->GetList()->FindObject(object) != nullptr; };
  // Histograms and trees keep their own record of their directory, and most constructors have set it already.
  if (auto const attach = object->IsA()->GetDirectoryAutoAdd(); attach != nullptr && !isListed()) {
    attach(object->IsA()->DynamicCast(TObject::Class(), object, false), directory_);
  }
  if (!isListed()) {
    directory_->Append(object);
  }
}

TObject* TFileDirectory::findObject(std::string const& name, std::string const& subdirectory) const {
  std::scoped_lock const lock{bookingMutex};
  auto* const directory = getBareDirectory(subdirectory);
  if (auto* const object = directory->Get(name.c_str())) {
    return object;
  }
  std::vector<std::string> names;
  for (auto const* object : *directory->GetList()) {
    names.emplace_back(object->GetName());
  }
  throw cms::Exception("ObjectNotFound") << "There is no object '" << name << "' in '"
                                         << TFileDirectory{directory}.fullPath() << "'."
                                         << septum::internal::didYouMean(name, names);
}

void TFileDirectory::throwWrongType(TObject const& object, std::type_info const& wanted) const {
  throw cms::Exception("ObjectNotCorrectlyTyped")
      << "The object '" << object.GetName() << "' in '" << fullPath() << "' is a " << object.ClassName() << ", not a "
      << septum::internal::typeName(wanted) << '.';
}
