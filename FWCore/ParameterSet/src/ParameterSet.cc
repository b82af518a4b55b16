#include "FWCore/ParameterSet/interface/ParameterSet.h"

#include <algorithm>
#include <ostream>

#include "FWCore/ParameterSet/interface/MissedParameters.h"
#include "FWCore/ParameterSet/interface/Parameter.h"
#include "FWCore/ParameterSet/interface/Validation.h"
#include "FWCore/Utilities/interface/Names.h"

using septum::internal::Parameter;
using septum::internal::ParameterAccess;
using septum::internal::ParameterValue;

namespace {
  using Parameters = std::vector<std::shared_ptr<Parameter const>>;

  std::ptrdiff_t positionOf(Parameters const& sorted, std::string_view name) {
    auto const comesBefore = [name](auto const& parameter) { return parameter->name < name; };
    return std::partition_point(sorted.begin(), sorted.end(), comesBefore) - sorted.begin();
  }

  void markRead(Parameter const& parameter) {
    // Load first, so that threads reading in their event loops do not fight over the cache line.
    if (!parameter.wasRead.load(std::memory_order_relaxed)) {
      parameter.wasRead.store(true, std::memory_order_relaxed);
    }
  }

  [[noreturn]] void refuseMissing(edm::ParameterSet const& pset, std::string const& name, std::string const& type) {
    auto names = pset.getParameterNames();
    std::erase_if(names, septum::internal::isFrameworkParameter);
    throw edm::Exception(edm::errors::Configuration)
        << "parameter '" << name << "'" << type << " is not in the configuration."
        << septum::internal::didYouMean(name, names);
  }

  /// A deep copy, with new Parameter objects at every level.
  edm::ParameterSet rebuilt(edm::ParameterSet const& pset, bool trackedOnly) {
    edm::ParameterSet copy;
    for (auto const& parameter : ParameterAccess::all(pset)) {
      if (trackedOnly && !parameter->tracked) {
        continue;
      }
      auto value = parameter->value;
      if (value.is<edm::ParameterSet>()) {
        value = ParameterValue::of(rebuilt(value.as<edm::ParameterSet>(), trackedOnly));
      } else if (value.is<edm::VParameterSet>()) {
        auto list = value.as<edm::VParameterSet>();
        for (auto& item : list) {
          item = rebuilt(item, trackedOnly);
        }
        value = ParameterValue::of(list);
      }
      ParameterAccess::set(copy, parameter->name, value, parameter->tracked);
    }
    return copy;
  }

  void collectUnread(edm::ParameterSet const& pset, std::string const& prefix, std::vector<std::string>& unread) {
    for (auto const& parameter : ParameterAccess::all(pset)) {
      if (septum::internal::isFrameworkParameter(parameter->name)) {
        continue;
      }
      auto const path = prefix + parameter->name;
      auto const& value = parameter->value;
      if (!parameter->wasRead.load(std::memory_order_relaxed)) {
        unread.push_back(path);
      } else if (value.is<edm::ParameterSet>()) {
        collectUnread(value.as<edm::ParameterSet>(), path + '.', unread);
      } else if (value.is<edm::VParameterSet>()) {
        std::size_t index = 0;
        for (auto const& item : value.as<edm::VParameterSet>()) {
          collectUnread(item, path + '[' + std::to_string(index++) + "].", unread);
        }
      }
    }
  }

  std::size_t appendTo(std::vector<std::string>& names, std::vector<std::string> const& more) {
    names.insert(names.end(), more.begin(), more.end());
    return names.size();
  }
}  // namespace

namespace edm {
  struct ParameterSet::Storage {
    Parameters sorted;

    /// Copies of a set share their storage until one of them is changed.
    static Parameters& forWriting(std::shared_ptr<Storage>& storage) {
      if (storage.use_count() != 1) {
        storage = std::make_shared<Storage>(storage ? *storage : Storage{});
      }
      return storage->sorted;
    }
  };

  ParameterSet::ParameterSet() noexcept = default;
  ParameterSet::ParameterSet(ParameterSet const&) noexcept = default;
  ParameterSet::ParameterSet(ParameterSet&&) noexcept = default;
  ParameterSet& ParameterSet::operator=(ParameterSet const&) noexcept = default;
  ParameterSet& ParameterSet::operator=(ParameterSet&&) noexcept = default;
  ParameterSet::~ParameterSet() = default;

  void const* ParameterSet::read(std::string_view name, Type const* type, bool tracked) const {
    auto const* parameter = ParameterAccess::find(*this, name);
    if (parameter == nullptr) {
      refuseMissing(*this, std::string{name}, " (a " + pythonType(type, tracked) + ")");
    }
    if (parameter->value.type() != type || parameter->tracked != tracked) {
      throw Exception(errors::Configuration) << describeMismatch(parameter->name, *parameter, type, tracked);
    }
    markRead(*parameter);
    return parameter->value.address();
  }

  ParameterSet const& ParameterSet::getParameterSet(std::string_view name) const {
    return stored<ParameterSet>(name, true);
  }
  ParameterSet const& ParameterSet::getUntrackedParameterSet(std::string_view name) const {
    return stored<ParameterSet>(name, false);
  }
  ParameterSet ParameterSet::getUntrackedParameterSet(std::string_view name, ParameterSet const& fallback) const {
    return getUntrackedParameter(name, fallback);
  }
  VParameterSet const& ParameterSet::getParameterSetVector(std::string_view name) const {
    return stored<VParameterSet>(name, true);
  }
  VParameterSet const& ParameterSet::getUntrackedParameterSetVector(std::string_view name) const {
    return stored<VParameterSet>(name, false);
  }
  VParameterSet ParameterSet::getUntrackedParameterSetVector(std::string_view name,
                                                             VParameterSet const& fallback) const {
    return getUntrackedParameter(name, fallback);
  }

  bool ParameterSet::empty() const { return ParameterAccess::all(*this).empty(); }

  bool ParameterSet::exists(std::string_view name) const {
    auto const* parameter = ParameterAccess::find(*this, name);
    if (parameter != nullptr) {
      markRead(*parameter);  // Some plugins use a parameter's mere presence as a flag.
    } else {
      septum::internal::MissedParameters::note(*this, name, nullptr, false);
    }
    return parameter != nullptr;
  }

  bool ParameterSet::existsAs(std::string_view name, Type const* type, bool tracked) const {
    auto const* parameter = ParameterAccess::find(*this, name);
    if (parameter != nullptr && (parameter->value.type() != type || parameter->tracked != tracked)) {
      septum::internal::MissedParameters::note(*this, name, type, tracked);
      return false;
    }
    return exists(name);
  }

  std::vector<std::string> ParameterSet::getParameterNames() const { return namesOf(nullptr, true); }

  std::vector<std::string> ParameterSet::namesOf(Type const* type, bool tracked) const {
    std::vector<std::string> names;
    for (auto const& parameter : ParameterAccess::all(*this)) {
      if (type == nullptr || (parameter->value.type() == type && parameter->tracked == tracked)) {
        names.push_back(parameter->name);
      }
    }
    return names;
  }

  std::size_t ParameterSet::getParameterSetNames(std::vector<std::string>& names, bool tracked) const {
    return appendTo(names, getParameterNamesForType<ParameterSet>(tracked));
  }
  std::size_t ParameterSet::getParameterSetVectorNames(std::vector<std::string>& names, bool tracked) const {
    return appendTo(names, getParameterNamesForType<VParameterSet>(tracked));
  }

  void ParameterSet::set(std::string_view name, ParameterValue const& value, bool tracked) {
    std::shared_ptr<Parameter const> parameter{new Parameter{std::string{name}, value, tracked}};
    auto& sorted = Storage::forWriting(storage_);
    auto const place = sorted.begin() + positionOf(sorted, name);
    if (place != sorted.end() && (*place)->name == name) {
      *place = std::move(parameter);
    } else {
      sorted.insert(place, std::move(parameter));
    }
  }

  void ParameterSet::copyFrom(ParameterSet const& other, std::string_view name) {
    if (!other.exists(name)) {
      refuseMissing(other, std::string{name}, "");
    }
    auto const* parameter = ParameterAccess::find(other, name);
    set(name, parameter->value, parameter->tracked);
  }

  void ParameterSet::augment(ParameterSet const& other) {
    auto merged = *this;
    for (auto const& parameter : ParameterAccess::all(other)) {
      if (ParameterAccess::find(*this, parameter->name) != nullptr) {
        throw Exception(errors::Configuration) << "cannot merge two sets that both hold '" << parameter->name << "'";
      }
      merged.copyFrom(other, parameter->name);
    }
    *this = std::move(merged);
  }

  void ParameterSet::eraseSimpleParameter(std::string_view name) {
    if (exists(name)) {
      auto& sorted = Storage::forWriting(storage_);
      sorted.erase(sorted.begin() + positionOf(sorted, name));
    }
  }

  ParameterSet ParameterSet::trackedPart() const { return rebuilt(*this, true); }
  std::string ParameterSet::toString() const { return trackedPart().dump(); }
  std::string ParameterSet::dump(unsigned indent) const { return pythonValue(ParameterValue::of(*this), true, indent); }

  ParameterSetID ParameterSet::id() const {
    // FNV-1a, since std::hash may differ between builds.
    std::uint64_t digest = 0xcbf29ce484222325;
    for (char const character : toString()) {
      digest = (digest ^ static_cast<unsigned char>(character)) * 0x100000001b3;
    }
    return ParameterSetID{std::max<std::uint64_t>(digest, 1)};
  }

  std::string ParameterSetID::compactForm() const {
    std::string digits;
    for (int shift = 60; shift >= 0; shift -= 4) {
      digits += "0123456789abcdef"[(digest_ >> shift) % 16];
    }
    return digits;
  }

  bool operator==(ParameterSet const& left, ParameterSet const& right) { return left.toString() == right.toString(); }
  std::ostream& operator<<(std::ostream& stream, ParameterSet const& pset) { return stream << pset.dump(); }
  std::ostream& operator<<(std::ostream& stream, ParameterSetID const& id) { return stream << id.compactForm(); }
}  // namespace edm

namespace septum::internal {
  Parameters const& ParameterAccess::all(edm::ParameterSet const& pset) {
    static Parameters const none;
    return pset.storage_ ? pset.storage_->sorted : none;
  }

  Parameter const* ParameterAccess::find(edm::ParameterSet const& pset, std::string_view name) {
    auto const& sorted = all(pset);
    auto const place = sorted.begin() + positionOf(sorted, name);
    return place != sorted.end() && (*place)->name == name ? place->get() : nullptr;
  }

  std::string describeMismatch(std::string const& path,
                               Parameter const& given,
                               ParameterType const* type,
                               bool tracked) {
    return "parameter '" + path + "' is a " + pythonType(given.value.type(), given.tracked) + ", but must be a " +
           pythonType(type, tracked) + (given.value.type() == type && tracked ? " (tracked)" : "");
  }

  void requireLength(std::string_view name, std::size_t length, std::size_t wanted) {
    if (length != wanted) {
      throw edm::Exception(edm::errors::Configuration)
          << "parameter '" << name << "' has " << length << " values, but must have " << wanted;
    }
  }

  void trackReads(edm::ParameterSet& pset) { pset = rebuilt(pset, false); }

  std::vector<std::string> unreadParameters(edm::ParameterSet const& pset) {
    std::vector<std::string> unread;
    collectUnread(pset, "", unread);
    return unread;
  }
}  // namespace septum::internal
