#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "FWCore/RuntimeTables/interface/WantedTable.h"
#include "HeterogeneousCore/Device/interface/detail/DeviceModule.h"

// The ports of a device module whose tables have no C++ type, and are matched by the names of their columns.
namespace septum::internal {

  class RuntimeInput {
  public:
    RuntimeInput(offload::DeviceModule& module, edm::InputTag const& tag, TableRequest request);
    /// Once the job is planned. Throws if there is no such table.
    void resolve();

    offload::Port port() const { return port_; }
    ColumnMatch const& match() const { return match_.value(); }
    edm::InputTag const& tag() const { return declared_.inputs()[onHost_].tag; }

  private:
    /// If every column has a default, an event may lack the product.
    void provideDefaults(ProductType const& type);

    offload::DeviceModule& module_;
    Declarations const& declared_;
    WantedTable wanted_;
    /// That of the product. The port refers to it before it is known.
    TableLayout layout_{};
    offload::Port const port_;
    std::size_t const onHost_;
    std::optional<ColumnMatch> match_;
    std::shared_ptr<void const> defaults_;
  };

  /// One table, as all the types that it is read as.
  class RuntimeOutput {
  public:
    /// One of those types.
    class Product {
    public:
      Product(offload::DeviceModule& module,
              std::string const& instance,
              ProductType const& hostType,
              TableLayout const& hostLayout,
              ColumnMatch columns);

      bool isRead() const;

      ColumnMatch const match;
      TableLayout const layout;
      offload::Port port{};

    private:
      friend class RuntimeOutput;
      struct NamedType : std::type_info {
        explicit NamedType(std::string const& name) : type_info(name.c_str()) {}
      };

      Declarations const& declared_;
      std::size_t const declaration_;
      ProductType const& onHost_;
      std::string const deviceName_;
      NamedType const deviceInfo_{deviceName_};
      ProductType onDevice_;
    };

    RuntimeOutput(offload::DeviceModule& module, RuntimeSchema schema, std::string instance);

    /// As that of a TableMaker.
    void tableWanted(Input const& input, std::string const& instance);
    std::deque<Product> const& products() const { return products_; }

  private:
    offload::DeviceModule& module_;
    RuntimeSchema const schema_;
    std::string const instance_;
    std::deque<Product> products_;
  };

}  // namespace septum::internal
