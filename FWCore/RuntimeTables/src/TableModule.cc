#include "FWCore/RuntimeTables/interface/TableModule.h"

#include <algorithm>

#include "FWCore/RuntimeTables/interface/ProductForm.h"
#include "FWCore/RuntimeTables/src/BatchResults.h"
#include "FWCore/RuntimeTables/src/TableInput.h"
#include "FWCore/Table/interface/detail/TableLayout.h"

namespace septum::internal {

  namespace {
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
