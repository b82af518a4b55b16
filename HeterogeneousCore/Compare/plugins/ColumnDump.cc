#include <cstdint>
#include <fstream>
#include <vector>

#include "FWCore/Engine/interface/UntypedAccess.h"
#include "FWCore/EventFormat/interface/Codec.h"
#include "FWCore/EventFormat/interface/Types.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/OutputModule.h"

namespace septum::internal {

  /// Writes products as columns, in a form that needs no library to read. python/septum/_compare/dump.py describes it.
  class ColumnDump : public edm::one::OutputModule<> {
  public:
    explicit ColumnDump(edm::ParameterSet const& parameters)
        : edm::one::OutputModuleBase(parameters),
          OutputModule(parameters),
          fileName_(parameters.getUntrackedParameter<std::string>("fileName")) {}

  private:
    struct Product {
      edm::EDGetToken token;
      Codec codec;
      std::vector<Column> columns = {};
    };

    void beginJob() override {
      file_.open(fileName_, std::ios::binary);
      for (auto const& [product, token] : keptProducts()[edm::InEvent]) {
        file_ << "product\t" << product->moduleLabel() << '\t' << product->productInstanceName() << '\t'
              << product->className() << '\n';
        try {
          TypeStructure const* const structure = findStructure(*product->record().type);
          if (!structure)
            throw Unstorable("its type has neither SEPTUM_MEMBERS nor a dictionary");
          describe(products_.emplace_back(token, Codec(*structure, "value", Codec::Use::WriteOnly)));
        } catch (Unstorable const& problem) {
          file_ << "problem\t" << problem.what() << '\n';
        }
      }
      file_ << "end\n";
    }

    void describe(Product& product) {
      for (Leaf const& leaf : product.codec.leaves()) {
        product.columns.emplace_back(leaf.type);
        // In the order of Number, as Python's struct module names them.
        file_ << "column\t" << leaf.path << '\t' << "?bBhHiIqQfd"[static_cast<int>(leaf.type.element)] << '\t'
              << leaf.type.depth << '\n';
      }
    }

    void write(edm::EventForOutput const& event) override {
      for (std::uint64_t const word : std::initializer_list<std::uint64_t>{event.cacheIdentifier(), event.run(),
                                                                           event.luminosityBlock(), event.id().event()})
        writeWord(word);
      for (auto& [token, codec, columns] : products_) {
        void const* const product = UntypedAccess(event).find(token);
        writeWord(product != nullptr);
        if (!product)
          continue;
        codec.write(product, columns.data());
        for (Column& column : columns) {
          unsigned const depth = column.type().depth;
          for (unsigned level = 0; level < depth; ++level)
            writeBlock(column.offsets(level), (column.items(level) + 1) * sizeof(Column::Offset));
          writeBlock(column.numbers<char>(), column.items(depth) * sizeOf(column.type().element));
          column.clear();
        }
      }
      requireWritten();
    }

    void writeLuminosityBlock(edm::LuminosityBlockForOutput const&) override {}
    void writeRun(edm::RunForOutput const&) override {}
    void endJob() override {
      file_.close();
      requireWritten();
    }

    void writeWord(std::uint64_t word) { file_.write(reinterpret_cast<char const*>(&word), sizeof(word)); }
    void writeBlock(void const* data, std::size_t bytes) {
      writeWord(bytes);
      file_.write(static_cast<char const*>(data), static_cast<std::streamsize>(bytes));
    }
    void requireWritten() const {
      if (!file_)
        throw edm::Exception(edm::errors::FileWriteError)
            << "Cannot write " << fileName_ << ". If its disk is full, compare fewer events, or set TMPDIR.";
    }

    std::string fileName_;
    std::ofstream file_;
    std::vector<Product> products_;
  };

}  // namespace septum::internal

DEFINE_FWK_MODULE(septum::internal::ColumnDump);
