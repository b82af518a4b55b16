#include "FWCore/Framework/interface/Provenance.h"

#include <ostream>

#include "FWCore/Utilities/interface/Names.h"

namespace edm {

  std::ostream& operator<<(std::ostream& out, ProductID const& id) {
    return out << id.processIndex() << ':' << id.productIndex();
  }

  std::string TypeID::className() const { return septum::internal::typeName(*type_); }

  std::string TypeID::friendlyClassName() const { return septum::internal::friendlyName(className()); }

  std::string ProductDescription::branchName() const {
    return friendlyClassName() + '_' + moduleLabel() + '_' + productInstanceName() + '_' + processName() + '.';
  }

}  // namespace edm
