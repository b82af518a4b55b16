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
    explicit ProductDescription(septum::internal::ProductRecord record) : record_(std::move(record)) {}

    std::string const& moduleLabel() const { return record_.label; }
    std::string const& productInstanceName() const { return record_.instance; }
    std::string const& processName() const { return record_.process; }
    /// The plugin's name.
    std::string const& moduleName() const { return record_.moduleType; }
    BranchType branchType() const { return septum::internal::branchOf(record_.transition); }
    ProductID productID() const { return record_.id; }
    TypeID unwrappedTypeID() const { return TypeID(*record_.type->info); }
    std::string className() const { return unwrappedTypeID().className(); }
    std::string fullClassName() const { return className(); }
    std::string friendlyClassName() const { return unwrappedTypeID().friendlyClassName(); }
    /// `type_label_instance_process.`
    std::string branchName() const;

    ProductDescription const& productDescription() const { return *this; }
    ProductDescription const& branchDescription() const { return *this; }

    /// All that the framework keeps about it.
    septum::internal::ProductRecord const& record() const { return record_; }
    septum::internal::ProductRecord& record() { return record_; }

  private:
    septum::internal::ProductRecord record_;
  };

  using BranchDescription = ProductDescription;
  using Provenance = ProductDescription;

}  // namespace edm
