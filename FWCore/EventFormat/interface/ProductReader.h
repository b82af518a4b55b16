#pragma once

#include <functional>
#include <optional>
#include <string>
#include <typeinfo>
#include <vector>

#include "FWCore/EventFormat/interface/Codec.h"
#include "FWCore/EventFormat/interface/Format.h"
#include "FWCore/Framework/interface/detail/ProductRecord.h"

namespace septum::internal {

  /// For a stored product whose C++ type this job does not know, its leaves; null for any other type. Such a product
  /// is a StoredRow, which only an output module can use.
  Leaves const* unknownLeavesOf(ProductType const& type);

  /// Makes one stored product from its columns.
  class ProductReader {
  public:
    /// `table` holds its columns.
    ProductReader(StoredProduct product, InputFile const& table);
    /// For a stored table that is read as another, whose columns it has or which have defaults.
    ProductReader(StoredProduct product, ProductType const& table);
    ProductReader(ProductReader const&) = delete;
    ProductReader& operator=(ProductReader const&) = delete;

    StoredProduct const& stored() const { return stored_; }
    ProductType const& type() const { return *type_; }
    /// Null if the type is unknown.
    Codec const* codec() const { return codec_ ? &*codec_ : nullptr; }
    /// Null also if the type has no Ref or Ptr in it.
    Codec const* codecWithReferences() const { return codec_ && !codec_->references().empty() ? &*codec_ : nullptr; }

    /// The same product in another file; null if that lacks it.
    StoredProduct const* findIn(FileDescription const& description) const;

    /// Those of `inFile` for which the job's type has no member.
    std::vector<std::string> unreadLeaves(StoredProduct const& inFile) const;
    /// Throws ProductNotFound if a member that this reads or copies is in only one of `stored()` and `inFile`.
    void requireSameMembers(StoredProduct const& inFile, std::string const& path) const;

    /// Asks for the columns of `inFile`, and returns the positions that a StoredRow needs.
    std::vector<unsigned> request(StoredProduct const& inFile,
                                  std::function<std::size_t(ColumnRequest const&)> const& ask) const;

    static bool isIn(StoredRow const& row) { return row.column(0)->value<bool>(row.entry); }
    /// At `place`, or with `new` if that is null. With no row, a default value.
    void* make(void* place, StoredRow const* row) const;

  private:
    friend Leaves const* unknownLeavesOf(ProductType const& type);

    /// Gives the product the name of its type, in listings and for outputCommands, and equals no real type.
    struct NameOnly : std::type_info {
      explicit NameOnly(std::string const& name) : type_info(name.c_str()) {}
    };
    struct UnknownType : ProductType {
      Leaves leaves;
    };

    StoredProduct const stored_;
    NameOnly const name_{stored_.type};
    UnknownType unknown_;
    ProductType const* type_;
    std::optional<Codec> codec_;
    mutable bool hasWarned_ = false;
  };

  /// A stored product that the source has declared.
  struct EarlierProduct {
    EarlierProduct(StoredProduct const& product, InputFile const& table) : reader(product, table) {}
    EarlierProduct(StoredProduct const& product, ProductType const& table) : reader(product, table) {}

    ProductReader reader;
    /// Among the source's outputs.
    unsigned output = 0;
    /// Whether any module reads it, or a reference that one reads may lead into it.
    bool isNeeded = false;
  };

  /// Adds the file, product and entry to the exception that is being handled.
  [[noreturn]] void rethrowReading(StoredProduct const& product, std::string const& path, std::uint64_t entry);

}  // namespace septum::internal
