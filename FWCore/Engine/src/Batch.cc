#include "FWCore/Engine/interface/Batch.h"

namespace septum {

  Batch::Batch(std::span<internal::BatchPart const> parts,
               internal::Ports const& ports,
               edm::EventSetup const& setup,
               internal::StoreLender* lender)
      : parts_(parts), ports_(&ports), setup_(&setup), lender_(lender) {
    for (auto const& part : parts)
      size_ += part.size;
  }

  edm::Event Batch::event(std::size_t position) const {
    if (position >= size_)
      throw edm::Exception(edm::errors::LogicError)
          << "Event " << position << " is wanted of a call with " << size_ << '.';
    while (position < partBegin_)
      partBegin_ -= parts_[--part_].size;
    while (position >= partBegin_ + parts_[part_].size)
      partBegin_ += parts_[part_++].size;
    return eventIn(part_, static_cast<unsigned>(position - partBegin_), false);
  }

  edm::Event Batch::eventIn(std::size_t part, unsigned position, bool isBrief) const {
    auto* const stores = parts_[part].stores;
    return {stores ? *stores[position] : lender_->lend(part, position, isBrief), *ports_};
  }

}  // namespace septum
