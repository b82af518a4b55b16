#pragma once

#include <string>
#include <typeinfo>

#include "FWCore/Framework/interface/ProductID.h"
#include "FWCore/Framework/interface/detail/ProductRecord.h"
#include "FWCore/Utilities/interface/Transition.h"

namespace edm {

  /// A type that is known only at run time.
  class TypeID {
  public:
    explicit TypeID(std::type_info const& type) : type_(&type) {}
    std::type_info const& typeInfo() const { return *type_; }
    std::string className() const;
    /// The name as it stands in `type_label_instance_process`: `ints` for `std::vector<int>`.
    std::string friendlyClassName() const;
    bool operator==(TypeID const& other) const { return *type_ == *other.type_; }

  private:
    std::type_info const* type_;
  };

  /// Says what a product is, and which module makes it.
  class ProductDescription {
  public:
    explicit ProductDescription(septum::internal::ProductRecord record) : septumRecord(std::move(record)) {}

    std::string const& moduleLabel() const { return septumRecord.label; }
    std::string const& productInstanceName() const { return septumRecord.instance; }
    std::string const& processName() const { return septumRecord.process; }
    /// The plugin's name.
    std::string const& moduleName() const { return septumRecord.moduleType; }
    BranchType branchType() const { return septum::internal::branchOf(septumRecord.transition); }
    ProductID productID() const { return septumRecord.id; }
    TypeID unwrappedTypeID() const { return TypeID(*septumRecord.type->info); }
    std::string className() const { return unwrappedTypeID().className(); }
    std::string fullClassName() const { return className(); }
    std::string friendlyClassName() const { return unwrappedTypeID().friendlyClassName(); }
    /// `type_label_instance_process.`
    std::string branchName() const;

    ProductDescription const& productDescription() const { return *this; }
    ProductDescription const& branchDescription() const { return *this; }

    septum::internal::ProductRecord septumRecord;
  };

  using BranchDescription = ProductDescription;
  using Provenance = ProductDescription;

}  // namespace edm
