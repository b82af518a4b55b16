#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "FWCore/Framework/interface/Ref.h"

namespace edm {

  /// A value for each element of one or more collections, looked up with a Ref or a Ptr.
  template <class T>
  class ValueMap {
    struct Entry {
      ProductID id;
      std::vector<T> values;
      SEPTUM_DETAIL_MEMBERS("id, values", id, values);
    };

  public:
    using value_type = T;
    using reference_type = typename std::vector<T>::reference;
    using const_reference_type = typename std::vector<T>::const_reference;

    class Filler {
    public:
      explicit Filler(ValueMap& map) : map_(&map) {}

      /// The range holds a value for each element of the handle's collection.
      template <class AnyHandle, class Iterator>
      void insert(AnyHandle const& handle, Iterator begin, Iterator end) {
        Entry entry{handle.id(), std::vector<T>(begin, end)};
        if (entry.values.size() != handle->size())
          septum::internal::throwInvalidReference("a ValueMap needs exactly one value for each element");
        if (map_->contains(entry.id) || pending_.contains(entry.id))
          septum::internal::throwInvalidReference("this ValueMap already has values for that collection");
        pending_.entries_.push_back(std::move(entry));
      }

      void fill() {
        for (auto& entry : pending_.entries_)
          map_->entries_.push_back(std::move(entry));
        pending_.clear();
      }

    private:
      ValueMap* map_;
      ValueMap pending_;
    };

    template <class Reference>
    const_reference_type operator[](Reference const& reference) const {
      return get(reference.id(), reference.key());
    }
    template <class Reference>
    reference_type operator[](Reference const& reference) {
      return get(reference.id(), reference.key());
    }

    const_reference_type get(ProductID id, std::size_t key) const { return entries_[entryWith(id, key)].values[key]; }
    reference_type get(ProductID id, std::size_t key) { return entries_[entryWith(id, key)].values[key]; }

    bool contains(ProductID id) const { return find(id) != nullptr; }
    /// The number of collections.
    std::size_t idSize() const { return entries_.size(); }
    /// The number of values.
    std::size_t size() const {
      std::size_t total = 0;
      for (auto const& entry : entries_)
        total += entry.values.size();
      return total;
    }
    bool empty() const { return entries_.empty(); }
    void clear() { entries_.clear(); }

  private:
    Entry const* find(ProductID id) const {
      for (auto const& entry : entries_)
        if (entry.id == id)
          return &entry;
      return nullptr;
    }

    std::size_t entryWith(ProductID id, std::size_t key) const {
      Entry const* const entry = find(id);
      if (!entry)
        septum::internal::throwInvalidReference("this ValueMap has no values for the collection that is referred to");
      if (key >= entry->values.size())
        septum::internal::throwKeyOutOfRange(key, entry->values.size());
      return static_cast<std::size_t>(entry - entries_.data());
    }

    std::vector<Entry> entries_;
    SEPTUM_DETAIL_MEMBERS("", entries_);
  };

}  // namespace edm

namespace septum::internal {
  template <class T>
  inline constexpr bool holdsSelfDescribing<edm::ValueMap<T>> = isSelfDescribing<T>();
}
