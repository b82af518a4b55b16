#include "FWCore/Framework/interface/detail/Reference.h"

#include "FWCore/Utilities/interface/Exception.h"

namespace septum::internal {

  void throwInvalidReference(char const* reason) { throw edm::Exception(edm::errors::InvalidReference) << reason; }

  void throwUnavailable() {
    throwInvalidReference("the product that is referred to has not been put, or was not kept in the input file");
  }

  void throwKeyOutOfRange(std::size_t key, std::size_t size) {
    throw edm::Exception(edm::errors::InvalidReference)
        << "element " << key << " is wanted from a collection of " << size;
  }

}  // namespace septum::internal
