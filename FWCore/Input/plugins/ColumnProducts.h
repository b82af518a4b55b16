#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <typeindex>
#include <vector>

#include "FWCore/Engine/interface/ColumnSource.h"
#include "FWCore/Framework/src/Declarer.h"
#include "FWCore/Framework/src/KeepRules.h"
#include "FWCore/Input/plugins/ColumnProduct.h"
#include "FWCore/Input/src/EventReader.h"

namespace septum::internal {

  /// The part of PoolSource that turns columns into products.
  class ColumnProducts : public ColumnSource {
  public:
    ColumnProducts(Declarer& declarer, EventReader& reader, KeepRules const& inputCommands)
        : declarer_(declarer), reader_(reader), inputCommands_(inputCommands) {}

    std::vector<ProductRecord> offerColumns() override;
    void columnWanted(Input& input, edm::ModuleDescription const& consumer) override;
    void allowLateProducts(std::set<unsigned> const& cells) override;

    /// If columns were offered, those of a later file that were not, each once in the job.
    std::vector<ProductRecord> unofferedColumns(InputFile const& file);

    /// Columns for which it is true are not offered.
    std::function<bool(std::string const& column)> isHidden;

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
    std::vector<ProductRecord> unseenColumns(InputFile const& file);
    /// Empty unless `inputCommands` drops one of its columns.
    std::string whyDropped(ColumnProduct const& product, InputFile const* file) const;
    Undeclared& undeclared(Input const& request, InputFile const& file);

    Declarer& declarer_;
    EventReader& reader_;
    KeepRules const& inputCommands_;
    std::vector<Output> outputs_;
    std::set<Key> declared_;
    std::set<std::string> seenColumns_;
    std::mutex undeclaredMutex_;
    std::map<Key, Undeclared> undeclared_;
    /// That of the latest request of a legacy module, which may have opened it again.
    std::shared_ptr<InputFile> fetchedFrom_;
  };

}  // namespace septum::internal
