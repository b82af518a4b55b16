#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <typeindex>
#include <vector>

#include "FWCore/Engine/interface/ColumnSource.h"
#include "FWCore/Engine/interface/KeepRules.h"
#include "FWCore/Framework/interface/detail/Declarations.h"
#include "FWCore/Input/plugins/ColumnProduct.h"
#include "FWCore/Input/src/EventReader.h"
#include "FWCore/Input/src/StoredInput.h"

namespace septum::internal {

  /// The part of PoolSource that turns columns into products.
  class ColumnProducts : public ColumnSource {
  public:
    ColumnProducts(Declarations& declarer, EventReader& reader, StoredInput& stored, KeepRules const& inputCommands)
        : declarer_(declarer), reader_(reader), stored_(stored), inputCommands_(inputCommands) {}

    void prepareFor(InputDemand demand) override;
    std::vector<ProductRecord> offerColumns() override;
    void columnWanted(Input& input, edm::ModuleDescription const& consumer) override;
    void allowLateProducts(std::set<unsigned> const& cells) override;

    /// Once the job is planned, asks the reader for the columns of the products that modules will read.
    void requestColumns();

    /// Binds them to a chunk's columns.
    void place(Chunk const& chunk, std::vector<PlacedProduct>& early, std::vector<PlacedProduct>& late) const;
    /// Answers a legacy module's undeclared request. Any thread may call it.
    void fetchColumn(Input& request, Chunk const& chunk, std::size_t row, ProductStore& event);

  protected:
    ~ColumnProducts() = default;

  private:
    struct Output {
      ColumnProduct product;
      std::size_t index;  // among the source's outputs
      /// For messages: if possible, one that cannot do without it.
      edm::ModuleDescription const* consumer;
      ProductPlace place = {};
      bool isLate = false;
      std::vector<std::size_t> positions = {};  // of its columns in a chunk
    };

    /// What legacy modules have asked for by one name and type.
    struct Undeclared {
      std::optional<ColumnProduct> product;
      std::optional<edm::ProductDescription> description;
      std::string whyMissing;
    };

    using Key = std::pair<std::type_index, std::string>;

    ProductRecord recordOf(ProductType const& type, std::string const& name) const;
    bool mayStoreColumns(KeepRules const& outputCommands) const;
    /// Empty unless `inputCommands` drops one of its columns.
    std::string whyDropped(ColumnProduct const& product, InputFile const* file) const;
    Undeclared& undeclared(Input const& request, InputFile const& file);

    Declarations& declarer_;
    EventReader& reader_;
    StoredInput& stored_;
    KeepRules const& inputCommands_;
    std::vector<Output> outputs_;
    /// With their positions in `outputs_`.
    std::map<Key, std::size_t> declared_;
    std::map<std::string, ProductType const*> offered_;
    std::mutex undeclaredMutex_;
    std::map<Key, Undeclared> undeclared_;
    /// That of the latest request of a legacy module, which may have opened it again.
    std::shared_ptr<InputFile> fetchedFrom_;
  };

}  // namespace septum::internal
