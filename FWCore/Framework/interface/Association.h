#pragma once

#include <cstddef>

#include "FWCore/Framework/interface/ValueMap.h"

namespace edm {

  /// For each element of one or more collections, a Ref into one other collection.
  template <class Collection>
  class Association {
  public:
    using index = int;
    using refprod_type = RefProd<Collection>;
    using reference_type = Ref<Collection>;

    /// Takes positions in the target collection; a negative one stands for no match.
    class Filler : public ValueMap<index>::Filler {
    public:
      explicit Filler(Association& association) : ValueMap<index>::Filler(association.positions_) {}
    };

    Association() = default;
    template <class AnyHandle>
    explicit Association(AnyHandle const& target) : target_(target) {}
    template <class AnyHandle>
    void setRef(AnyHandle const& target) {
      target_ = refprod_type(target);
    }
    refprod_type const& ref() const { return target_; }

    template <class Reference>
    reference_type operator[](Reference const& reference) const {
      return get(reference.id(), reference.key());
    }
    reference_type get(ProductID id, std::size_t key) const {
      index const position = positions_.get(id, key);
      return position < 0 ? reference_type() : reference_type(target_, static_cast<std::size_t>(position));
    }

    bool contains(ProductID id) const { return positions_.contains(id); }
    std::size_t size() const { return positions_.size(); }
    bool empty() const { return positions_.empty(); }

  private:
    refprod_type target_;
    ValueMap<index> positions_;
    SEPTUM_DETAIL_MEMBERS("target, positions", target_, positions_);
  };

}  // namespace edm
