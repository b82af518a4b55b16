#include "FWCore/RuntimeTables/interface/TableModule.h"

#include <algorithm>
#include <cctype>

#include "FWCore/RuntimeTables/src/BatchResults.h"
#include "FWCore/RuntimeTables/src/TableInput.h"
#include "FWCore/Table/interface/detail/TableLayout.h"

namespace septum::internal {

  namespace {
    struct ProductForm {
      ProductType const* type;
      BatchResults::Borrower borrow;
    };

    template <class T>
    void const* makeNumber(void* place, void const* const* columns, std::size_t first, std::size_t) {
      return new (place) T(static_cast<T const*>(columns[0])[first]);
    }

    template <class T>
    void const* makeVector(void* place, void const* const* columns, std::size_t first, std::size_t size) {
      T const* const numbers = static_cast<T const*>(columns[0]) + first;
      return new (place) std::vector<T>(numbers, numbers + size);
    }

    ProductForm formOfTable(ProductType const& type) { return {&type, type.structure->table().borrow}; }

    ProductForm formOf(RuntimeSchema const& schema) {
      if (!schema.isPlain())
        return formOfTable(tableTypeOf(schema));
      return visit(schema.columns.front().type, [&]<class T>(T) {
        return schema.hasOneRow ? ProductForm{announceType<T>(), &makeNumber<T>}
                                : ProductForm{announceType<std::vector<T>>(), &makeVector<T>};
      });
    }

    /// Files and C++ tables have to be able to name them.
    void checkColumnNames(RuntimeSchema const& schema) {
      auto const isAllowed = [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; };
      for (RuntimeColumn const& column : schema.columns) {
        if (schema.isPlain() ? column.arrayLength != 0 : column.name.empty())
          throw edm::Exception(edm::errors::Configuration) << "A column of an output needs a name.";
        if (!std::ranges::all_of(column.name, isAllowed) || std::isdigit(static_cast<unsigned char>(column.name[0])))
          throw edm::Exception(edm::errors::Configuration)
              << "An output cannot have a column '" << column.name
              << "'. A name has only letters, digits and _, and does not begin with a digit.";
        if (std::ranges::count(schema.columns, column.name, &RuntimeColumn::name) > 1)
          throw edm::Exception(edm::errors::Configuration) << "An output has the column '" << column.name << "' twice.";
      }
    }

    std::size_t bytesOf(BatchTable const& table, RuntimeSchema const& schema) {
      std::size_t bytes = table.events * sizeof(std::int64_t);
      for (RuntimeColumn const& column : schema.columns)
        bytes += table.rows() * column.elementSize();
      return bytes;
    }
  }  // namespace

  struct TableModule::Output {
    unsigned port;
    RuntimeSchema schema;
    ProductForm form;
    /// Only for a C++ table.
    std::optional<ColumnMatch> match = {};
  };

  TableModule::TableModule(edm::ParameterSet const& parameters, Kind kind) : BatchedModule(parameters), kind_(kind) {}

  TableModule::~TableModule() = default;

  unsigned TableModule::consumesTable(edm::InputTag const& tag, TableRequest request) {
    inputs_.push_back(std::make_unique<TableInput>(declarationsOf(*this), tag, std::move(request)));
    return static_cast<unsigned>(inputs_.size() - 1);
  }

  unsigned TableModule::producesTable(RuntimeSchema schema, std::string const& instance) {
    if (kind_ == Kind::Analyzer)
      throw edm::Exception(edm::errors::Configuration) << "An analyzer can have no outputs.";
    checkColumnNames(schema);
    ProductForm const form = formOf(schema);
    declarationsOf(*this).output(*form.type, instance, edm::Transition::Event);
    outputs_.push_back({static_cast<unsigned>(outputPorts_++), std::move(schema), form});
    return outputs_.back().port;
  }

  RuntimeSchema const& TableModule::inputSchema(unsigned port) const { return inputs_.at(port)->schema(); }

  void TableModule::tableWanted(Input const& input, std::string const& instance) {
    Declarations& declared = declarationsOf(*this);
    std::optional<unsigned> port;
    for (unsigned index = 0; index != outputs_.size(); ++index) {
      if (declared.outputAt(index).productInstanceName() != instance)
        continue;
      if (input.type.accepts(*outputs_[index].form.type))
        return;
      port = outputs_[index].port;
    }
    if (!port)
      return;
    ProductType const& type = transientTypeOf(*input.type.described);
    ColumnMatch match(outputs_[*port].schema, TableRequest::of(schemaOf(type).value()), input.tag);
    declared.output(type, instance, edm::Transition::Event);
    outputs_.push_back({*port, match.schema, formOfTable(type), std::move(match)});
  }

  void TableModule::jobPlanned(PlannedJob const&, unsigned& /*interests*/) {
    for (auto const& input : inputs_)
      input->resolve();
    inputsResolved();
  }

  bool TableModule::readsInBulk(unsigned input) const {
    return input < inputs_.size() && inputs_[input]->isReadInBulk();
  }

  void TableModule::launchBatch(Batch& batch, edm::WaitingTaskHolder) const {
    TableBatch call(batch, outputPorts_);
    for (auto const& input : inputs_)
      batch.bytes += bytesOf(call.inputs_.emplace_back(input->gather(batch)), input->schema());
    processBatch(call);
    if (kind_ == Kind::Filter && !call.verdicts_)
      throw edm::Exception(edm::errors::LogicError) << "A filter has given no verdicts for its batch.";

    auto results = std::make_unique<BatchResults>();
    results->verdicts = std::move(call.verdicts_);
    Declarations const& declared = declarationsOf(*this);
    for (unsigned index = 0; index != outputs_.size(); ++index) {
      Output const& output = outputs_[index];
      BatchTable table = call.outputs_[output.port];
      if (table.events != batch.size() || table.columns.size() != outputs_[output.port].schema.columns.size())
        throw edm::Exception(edm::errors::LogicError) << "Output " << output.port << " was not put for all the batch.";
      if (declared.outputAt(index).record().readers == 0)
        continue;
      if (output.match) {
        TableJoiner joiner(*output.match, output.form.type->structure->table(), table.events);
        joiner.add(table, 0, table.events);
        table = joiner.finish();
      }
      batch.bytes += bytesOf(table, output.schema);
      std::vector<void const*> columns(table.columns.size());
      std::ranges::transform(table.columns, columns.begin(), [](auto const& column) { return column.get(); });
      results->products.push_back(
          {declared.ports().outputs[index], output.form.borrow, std::move(table), std::move(columns)});
    }
    batch.state = std::move(results);
  }

  bool TableModule::putResults(edm::EDConsumerBase& module, edm::Event& event, edm::EventSetup const&) {
    auto const [state, position] = static_cast<TableModule&>(module).placeInBatch(event);
    auto const& results = *static_cast<BatchResults const*>(state);
    ProductStore& store = storeOf(event);
    for (auto const& [place, borrow, table, columns] : results.products) {
      std::int64_t const* const bounds = table.offsets.get() + position;
      store.cells[place.cell] = borrow(place.type->inlineSize != 0 ? store.addressOf(place) : nullptr, columns.data(),
                                       std::size_t(bounds[0]), std::size_t(bounds[1] - bounds[0]));
    }
    return !results.verdicts || results.verdicts.get()[position];
  }

}  // namespace septum::internal
