#pragma once

#include <deque>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "FWCore/Framework/interface/detail/Declarations.h"
#include "FWCore/Framework/interface/detail/ProductAccess.h"
#include "FWCore/Input/plugins/ColumnProduct.h"
#include "FWCore/Input/src/EventReader.h"

namespace septum::internal {

  class ScopeTableReader;

  /// The part of PoolSource that offers the columns of its files' `Runs` and `LuminosityBlocks` as products. A product
  /// has what all the files of a data set list for its run or lumi, however much of that the job reads.
  class ScopeColumns {
  public:
    ScopeColumns(Declarations& source, EventReader::Options options) : source_(source), options_(std::move(options)) {}

    /// Declares the product, if a column could be read as that type.
    void want(Input const& input);
    /// Once the job is planned. It opens every file, if a module reads such a product.
    void read(EventReader const& reader);
    bool hasLumiProducts() const;
    /// At the beginning of a run or lumi.
    void put(ProductAccess const& scope, unsigned dataSet) const;

  private:
    struct Entry {
      /// Null if its file has no value for it.
      Column const* values;
      std::size_t row;
    };

    struct Output {
      ColumnProduct product;
      edm::BranchType branch;
      unsigned index;
      /// One for each file that has it.
      std::deque<Column> values = {};
      /// By data set and id.
      std::map<std::pair<unsigned, edm::EventID>, std::vector<Entry>> entries = {};

      ColumnRequest const& request() const { return product.requests().front(); }
    };

    static void add(Output& output, ScopeTableReader const& table, unsigned dataSet);
    /// A column whose one entry is the product.
    static Column join(Output const& output, std::vector<Entry> const& entries, edm::EventID const& id);

    Declarations& source_;
    EventReader::Options const options_;
    std::deque<Output> outputs_;
  };

}  // namespace septum::internal
