#pragma once

#include <TFile.h>

#include <concepts>
#include <functional>
#include <string>
#include <typeinfo>

#include "FWCore/Utilities/interface/Exception.h"

/// A directory in the file of the TFileService. It is a handle: copies mean the same directory.
class TFileDirectory {
public:
  /// Refers to no directory until one is assigned.
  TFileDirectory() = default;

  /// Constructs a ROOT object, which the file owns and writes at the end of the job.
  template <std::derived_from<TObject> T, class... Args>
  T* make(Args const&... args) const {
    T* object = nullptr;
    adopt([&]() -> TObject* { return object = new T(args...); });
    return object;
  }

  /// The subdirectory `name`, which may have several parts (`a/b`), made if it is not there.
  TFileDirectory mkdir(std::string const& name, std::string const& description = "") const;

  /// Throws if there is no such object, or if it is not a `T`.
  template <class T>
  T* getObject(std::string const& name, std::string const& subdirectory = "") const {
    TObject* const object = findObject(name, subdirectory);
    if (auto* const result = dynamic_cast<T*>(object)) {
      return result;
    }
    throwWrongType(*object, typeid(T));
  }

  /// Throws if there is no such subdirectory.
  TDirectory* getBareDirectory(std::string const& subdirectory = "") const;

  /// Makes this the calling thread's current ROOT directory.
  bool cd() const;

  /// From the top of the file, as `label/sub`.
  std::string fullPath() const;

private:
  friend class TFileService;
  explicit TFileDirectory(TDirectory* directory) : directory_(directory) {}

  void adopt(std::function<TObject*()> const& construct) const;
  TObject* findObject(std::string const& name, std::string const& subdirectory) const;
  [[noreturn]] void throwWrongType(TObject const& object, std::type_info const& wanted) const;

  TDirectory* directory_ = nullptr;
};
