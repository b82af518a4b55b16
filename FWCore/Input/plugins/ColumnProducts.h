#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <typeindex>
#include <vector>

#include "FWCore/Framework/src/ColumnSource.h"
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
    void fetchColumn(Input& request, ProductStore& event) override;

    /// If columns were offered, those of a later file that were not, each once in the job.
    std::vector<ProductRecord> unofferedColumns(InputFile const& file);

    /// Columns for which it is true are not offered.
    std::function<bool(std::string const& column)> isHidden;

    /// Once the job is planned, asks the reader for the columns of the products that modules will read.
    void requestColumns();

    /// Puts the products of the reader's current event.
    void putColumns(ProductStore& event) {
      auto const& chunk = reader_.chunk();
      if (event.origin.chunk != chunk.get()) [[unlikely]]
        hold(chunk, event);
      auto const row = event.origin.row = static_cast<unsigned>(reader_.position());
      for (auto const& output : outputs_)
        event.cells[output.place.cell] =
            output.product.make(output.isInline ? event.addressOf(output.place) : nullptr, row);
    }

  protected:
    ~ColumnProducts() = default;

  private:
    struct Output {
      ColumnProduct product;
      std::size_t index;  // among the source's outputs
      edm::ModuleDescription const* consumer;
      ProductPlace place = {};
      bool isInline = false;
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
    [[gnu::noinline]] void hold(std::shared_ptr<Chunk const> const& chunk, ProductStore& event);

    Declarer& declarer_;
    EventReader& reader_;
    KeepRules const& inputCommands_;
    std::vector<Output> outputs_;
    std::set<Key> declared_;
    std::set<std::string> seenColumns_;
    std::map<ProductStore const*, std::shared_ptr<Chunk const>> held_;
    std::shared_ptr<Chunk const> bound_;
    std::vector<Column const*> columns_;
    std::mutex undeclaredMutex_;
    std::map<Key, Undeclared> undeclared_;
    /// That of the latest request of a legacy module, which may have opened it again.
    std::shared_ptr<InputFile> fetchedFrom_;
  };

}  // namespace septum::internal
