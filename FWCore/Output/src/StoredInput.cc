#include "FWCore/Output/src/StoredInput.h"

#include <algorithm>
#include <bit>

#include "FWCore/Input/src/FileNames.h"
#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/Output/src/Damage.h"

namespace septum::internal {

  namespace {
    /// The products of lumis and runs are there from their beginning.
    constexpr edm::Transition transitions[] = {edm::Transition::Event, edm::Transition::BeginLuminosityBlock,
                                               edm::Transition::BeginRun};

    Leaves eventDetails() {
      Leaves const leaves = identityLeaves(edm::InEvent, true);
      return {leaves.begin() + firstEventDetail, leaves.end()};
    }

    unsigned ageOf(std::string const& process, std::vector<StoredProcess> const& history) {
      return static_cast<unsigned>(history.end() - std::ranges::find(history, process, &StoredProcess::name)) + 1;
    }

    std::ptrdiff_t branchOf(StoredProduct const& product) {
      return std::ranges::find(tableNames, product.table) - std::begin(tableNames);
    }

    ProductRecord recordOf(ProductReader const& reader, FileDescription const& description) {
      StoredProduct const& stored = reader.stored();
      ProductRecord record{{&reader.type(), transitions[branchOf(stored)]},
                           0,
                           stored.label,
                           stored.instance,
                           stored.process,
                           stored.plugin};
      record.id = std::bit_cast<edm::ProductID>(stored.id);
      record.age = ageOf(stored.process, description.processes);
      record.stored = &stored;
      return record;
    }

    std::uint64_t entryOf(EventReader const& reader) { return reader.chunk()->firstEntry + reader.position(); }
  }  // namespace

  StoredInput::StoredInput(Declarer& source, KeepRules const& inputCommands, EventReader::Options const& options)
      : source_(source),
        inputCommands_(inputCommands),
        skipsEvents_(options.skipEvents > 0),
        scopes_(products_, options.selection) {
    history_->tables = std::make_shared<InputTables>(options, inputCommands);
    source.state().inputHistory = history_;
  }

  EventReader::Options StoredInput::watching(EventReader::Options options) {
    options.inspect = [this](InputFile& file) { inspect(file); };
    options.mayFailInspection = [](InputFile const& file) {
      return file.sibling(descriptionTable) || hasLostDescription(file);
    };
    options.onNewFile = [this](InputFile& file, auto const& visit) { fileOpened(file, visit); };
    return options;
  }

  void StoredInput::inspect(InputFile& file) try {
    auto description = readDescription(file);
    if (description)
      requireDescribedFields(file, *description);
    else if (hasLostDescription(file))
      throw openError(file.path(), "it is damaged: Septum wrote it, but its description is gone");
    bool const decides = description && !isDecided_;
    if (decides)
      makeReaders(file, *description);
    if (decides || isUsed_)
      scopes_.fileOpened(file, description ? &*description : nullptr);
    description_ = std::move(description);
  } catch (...) {
    if (!isDecided_)
      products_.clear();
    throw;
  }

  void StoredInput::makeReaders(InputFile const& file, FileDescription const& description) {
    std::unique_ptr<InputFile> sideTables[edm::NumBranchTypes];
    for (StoredProduct const& stored : description.products) {
      auto const branch = branchOf(stored);
      if (branch != edm::InEvent && !sideTables[branch])
        sideTables[branch] = openSideTable(file, tableNames[branch]);
      EarlierProduct& product = products_.emplace_back(stored, branch == edm::InEvent ? file : *sideTables[branch]);
      if (!inputCommands_.keeps(edm::ProductDescription(recordOf(product.reader, description))))
        products_.pop_back();
    }
  }

  void StoredInput::fileOpened(InputFile& file, std::shared_ptr<FileVisit> const& visit) {
    FileDescription const* const description = description_ ? &*description_ : nullptr;
    if (description) {
      history_->add(description->processes);
      std::ranges::for_each(description->menus, addMenu);
      if (!isDecided_)
        declare(file, *description);
    }
    isDecided_ |= description || file.entries() > 0;
    if (description && !isPlanned_)
      ownedColumns_.merge(description->columnsOfProducts(edm::InEvent));
    if (!isPlanned_)
      return inputTables().openedEarly(visit, description_);
    if (file.entries() > 0 && findLateColumns)
      for (ProductRecord& column : findLateColumns(file))
        history_->lateColumns.emplace_back(file.path(), std::move(column));
    compare(file, description);
    inputTables().opened(file, visit, description_);
  }

  void StoredInput::declare(InputFile const& file, FileDescription const& description) {
    isUsed_ = true;
    history_->compression = {description.compressionAlgorithm, description.compressionLevel};
    for (Leaf const& leaf : eventDetails())
      if (file.find(leaf.path)) {
        history_->hasEventDetails = true;
        ownedColumns_.insert(leaf.path);
      }

    for (StoredProduct const& stored : description.products)
      firstIds_.insert(stored.id);
    for (EarlierProduct& product : products_) {
      StoredProduct const& stored = product.reader.stored();
      if (stored.process == source_.state().description.processName())
        throw edm::Exception(edm::errors::Configuration)
            << "The process name '" << stored.process << "' has been used already, for the products in '" << file.path()
            << "'. Give this process another name.";
      product.output = static_cast<unsigned>(source_.earlierOutput(recordOf(product.reader, description)));
    }
  }

  void StoredInput::compare(InputFile const& file, FileDescription const* description) {
    for (Needed const& needed : needed_) {
      StoredProduct const& first = needed.product->reader.stored();
      StoredProduct const* const here = description ? needed.product->reader.findIn(*description) : nullptr;
      if (file.entries() > 0 && (!here || here->field != first.field))
        throw edm::Exception(edm::errors::ProductNotFound)
            << "The file '" << file.path() << "' " << (here ? "has another field for " : "lacks ") << first.name()
            << ", unlike the job's first file. Drop it with inputCommands, or read the files in separate jobs.";
    }
    if (!description || hasWarned_)
      return;
    auto const extra = std::ranges::find_if(description->products,
                                            [&](auto const& product) { return !firstIds_.contains(product.id); });
    hasWarned_ = extra != description->products.end();
    if (hasWarned_)
      edm::LogWarning("PoolSource") << "The file '" << file.path() << "' has products that the job's first file lacks, "
                                    << "such as " << extra->name() << ". They are not read.";
  }

  void StoredInput::requestColumns(EventReader& reader) {
    isPlanned_ = true;
    ModuleState& state = source_.state();
    for (EarlierProduct& product : products_)
      product.isNeeded = state.outputs[product.output].septumRecord.readers > 0;
    linker_.emplace(products_, state);
    for (EarlierProduct const& product : products_)
      if (product.isNeeded && product.reader.stored().table == tableNames[edm::InEvent])
        needed_.push_back({&product, {}});
    if (std::ranges::any_of(products_, [](auto const& product) {
          return product.isNeeded && product.reader.stored().table == tableNames[edm::InLumi];
        })) {
      scopes_.followLumis();
      // An event's reference may lead into a product of its lumi.
      state.interests |= globalLumis | (hasEventReferences() ? 0U : lumisApartFromEvents);
    }
    if (reader.file())
      compare(*reader.file(), description_ ? &*description_ : nullptr);

    auto const ask = [&](ColumnRequest const& request) { return reader.request(request); };
    for (Needed& needed : needed_)
      needed.positions = needed.product->reader.request(needed.product->reader.stored(), ask);
    if (history_->hasEventDetails)
      for (Leaf const& leaf : eventDetails())
        details_.push_back(ask({leaf.path, leaf.type}));
  }

  edm::EventAuxiliary StoredInput::withDetails(edm::EventID const& id, Chunk const& chunk, std::size_t row) const {
    if (details_.empty())
      return edm::EventAuxiliary(id);
    auto const detail = [&](std::size_t index) -> Column const& { return chunk.columns[details_[index]]; };
    return edm::EventAuxiliary(id, edm::Timestamp(detail(0).value<std::uint64_t>(row)), detail(1).value<bool>(row),
                               static_cast<edm::EventAuxiliary::ExperimentType>(detail(2).value<std::uint8_t>(row) % 4),
                               detail(3).value<std::int32_t>(row), detail(4).value<std::int32_t>(row));
  }

  bool StoredInput::next(EventReader& reader, edm::EventAuxiliary& identity) {
    if (!isAhead_)
      isAtEnd_ = !reader.next();
    std::uint64_t const entry = isAtEnd_ ? StoredScopes::endOfInput : entryOf(reader);
    if (std::exchange(isAtStart_, false) && skipsEvents_)
      scopes_.skipTo(entry);
    itemType_ = scopes_.isDue(entry) ? scopes_.announce(entry, identity) : ItemType::IsEvent;
    isAhead_ = itemType_ != ItemType::IsEvent;
    if (!isAhead_ && !isAtEnd_)
      identity = withDetails({reader.run(), reader.lumi(), 0}, *reader.chunk(), reader.position());
    return isAhead_ || !isAtEnd_;
  }

  void StoredInput::seek(EventReader& reader, SourceIndex const& index, std::uint64_t events) {
    inputTables().forgetFiles();
    if (!isUsed_)
      return reader.seek(index, events);
    scopes_.reset();
    isAhead_ = false;
    isAtStart_ = events == 0;
    // By way of the event before, since the empty lumis that follow it are still to come.
    reader.seek(index, events - std::min<std::uint64_t>(events, 1));
    if (events > 0 && reader.next())
      scopes_.skipPast(entryOf(reader));
  }

  void StoredInput::putProducts(Chunk const& chunk, std::size_t entry, ProductStore& store) const {
    edm::Event event(store, source_.state().ports);
    for (Needed const& needed : needed_) {
      StoredRow const row{chunk.columns.data(), needed.positions.data(), entry};
      ProductReader const& product = needed.product->reader;
      try {
        if (ProductReader::isIn(row))
          event.septumPut(needed.product->output, [&](void* place) { return product.make(place, &row); });
      } catch (...) {
        rethrowReading(product.stored(), chunk.file->path(), chunk.firstEntry + entry);
      }
    }
    if (linker_)
      linker_->link(store);
  }

  void StoredInput::eraseProducts(ProductStore& event) const {
    for (Needed const& needed : needed_)
      event.erase(source_.state().ports.outputs[needed.product->output]);
  }

  void StoredInput::transit(HookCall const& call) {
    if (!isUsed_ || (call.hook != Hook::BeginProduce && call.hook != Hook::EndProduce))
      return;
    ProductAccess& scope = call.run ? static_cast<ProductAccess&>(*call.run) : *call.lumi;
    call.hook == Hook::BeginProduce ? scopes_.begin(scope) : scopes_.end(scope);
    if (linker_)
      linker_->link(scope.septumStore());
  }

}  // namespace septum::internal
