#pragma once

#include <memory>
#include <string>
#include <vector>

#include "FWCore/Engine/interface/BatchedModule.h"
#include "FWCore/Engine/interface/PlanReader.h"
#include "FWCore/Framework/interface/detail/Families.h"
#include "FWCore/RuntimeTables/interface/BatchTable.h"
#include "FWCore/RuntimeTables/interface/WantedTable.h"

namespace septum::internal {

  class TableInput;

  /// One call of a TableModule.
  class TableBatch {
  public:
    std::size_t size() const { return events_.size(); }
    Batch const& events() const { return events_; }

    BatchTable const& input(unsigned port) const { return inputs_.at(port); }
    /// Every output must be put. It may share arrays with an input.
    void put(unsigned port, BatchTable table) { outputs_.at(port) = std::move(table); }
    /// A filter's verdict on each event.
    void accept(std::shared_ptr<bool const> verdicts) { verdicts_ = std::move(verdicts); }

  private:
    friend class TableModule;
    TableBatch(Batch const& events, std::size_t outputs) : events_(events), outputs_(outputs) {}

    Batch const& events_;
    std::vector<BatchTable> inputs_, outputs_;
    std::shared_ptr<bool const> verdicts_;
  };

  struct TableRole : edm::EDConsumerBase {
    static constexpr void describeModuleClass(ModuleClass&) {}
  };

  /// A host module that takes and makes whole columns of a batch, by names that it learns at run time.
  class TableModule : public GlobalFamily<TableRole>, public BatchedModule, public PlanReader, public TableMaker {
  public:
    ~TableModule() override;

    template <class T>
    static constexpr void describeModuleClass(ModuleClassOf<T>& type) {
      GlobalFamily::describeModuleClass(type);
      type.kind = T::kind == Kind::Producer ? "EDProducer" : T::kind == Kind::Filter ? "EDFilter" : "EDAnalyzer";
      type.process = &putResults;
    }

    enum class Kind { Producer, Filter, Analyzer };

  protected:
    TableModule(edm::ParameterSet const& parameters, Kind kind);

    // For the constructor. Each returns the port.
    unsigned consumesTable(edm::InputTag const& tag, TableRequest request);
    unsigned producesTable(RuntimeSchema schema, std::string const& instance = {});

    /// Called before the first event. From then on, the inputs have their schemas.
    virtual void inputsResolved() {}
    RuntimeSchema const& inputSchema(unsigned port) const;

    /// Many threads call it at once.
    virtual void processBatch(TableBatch& batch) const = 0;

  private:
    struct Output;

    void tableWanted(Input const& input, std::string const& instance) final;
    void jobPlanned(PlannedJob const& job, unsigned& interests) final;
    bool readsInBulk(unsigned input) const final;
    bool needsEveryEvent() const final { return kind_ == Kind::Filter; }
    void launchBatch(Batch& batch, edm::WaitingTaskHolder holder) const final;
    static bool putResults(edm::EDConsumerBase& module, edm::Event& event, edm::EventSetup const&);

    Kind const kind_;
    std::vector<std::unique_ptr<TableInput>> inputs_;
    /// One for each declared product: first the ports, and then the C++ tables that they are read as.
    std::vector<Output> outputs_;
    std::size_t outputPorts_ = 0;
  };

  template <TableModule::Kind ownKind>
  class TableModuleOfKind : public TableModule {
  public:
    static constexpr Kind kind = ownKind;

  protected:
    explicit TableModuleOfKind(edm::ParameterSet const& parameters) : TableModule(parameters, kind) {}
  };

  using TableProducer = TableModuleOfKind<TableModule::Kind::Producer>;
  using TableFilter = TableModuleOfKind<TableModule::Kind::Filter>;
  using TableAnalyzer = TableModuleOfKind<TableModule::Kind::Analyzer>;

}  // namespace septum::internal
