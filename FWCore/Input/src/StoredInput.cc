#include "FWCore/Input/src/StoredInput.h"

#include <algorithm>
#include <bit>

#include "FWCore/Columns/interface/FileNames.h"
#include "FWCore/Engine/interface/UntypedAccess.h"
#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/RuntimeTables/interface/WantedTable.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    /// The products of lumis and runs are there from their beginning.
    constexpr edm::Transition transitions[] = {edm::Transition::Event, edm::Transition::BeginLuminosityBlock,
                                               edm::Transition::BeginRun};

    unsigned ageOf(std::string const& process, std::vector<StoredProcess> const& history) {
      return static_cast<unsigned>(history.end() - std::ranges::find(history, process, &StoredProcess::name)) + 1;
    }

    edm::BranchType branchOf(StoredProduct const& product) {
      return static_cast<edm::BranchType>(std::ranges::find(tableNames, product.table) - std::begin(tableNames));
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

    /// The columns of a stored table whose C++ type the job does not know, apart from its arrays.
    RuntimeSchema schemaOfUnknown(ProductReader const& reader) {
      RuntimeSchema schema;
      std::string const prefix = reader.stored().field + '_';
      if (Leaves const* const leaves = unknownLeavesOf(reader.type()))
        for (Leaf const& leaf : *leaves)
          if (leaf.path.starts_with(prefix) && leaf.type.depth == 1 && !leaf.type.isText && leaf.path.ends_with("[]"))
            schema.columns.push_back({columnNameOf(leaf.path).substr(prefix.size()), leaf.type.element});
      return schema;
    }

    std::uint64_t entryOf(EventReader const& reader) { return reader.chunk()->firstEntry + reader.position(); }
  }  // namespace

  StoredInput::StoredInput(Declarations& source, KeepRules const& inputCommands, EventReader::Options const& options)
      : source_(source),
        inputCommands_(inputCommands),
        options_(options),
        tables_(std::make_shared<TableCollector>(options, inputCommands)),
        scopes_(products_, options.selection) {
    history_->tables = tables_;
  }

  EventReader::Options StoredInput::watching(EventReader::Options options) {
    options.inspect = [this](InputFile& file, unsigned dataSet) { inspect(file, dataSet); };
    options.mayFailInspection = seemsWrittenBySeptum;
    options.onNewFile = [this](InputFile&, auto const& visit) { fileOpened(visit); };
    options.storedMadeUpIds = storedMadeUpIds;
    options.onMadeUpIds = [this](IdParts const& parts) { history_->addMadeUpIds(parts); };
    return options;
  }

  void StoredInput::inspect(InputFile& file, unsigned dataSet) try {
    if (survey_)
      survey_->requireSurveyed(file.path());
    auto opened = std::make_unique<EventFile>(file);
    auto const& description = opened->description;
    bool const decides = description && !isPlanned_;
    if (decides)
      makeReaders(*opened, *description, products_);
    auto const isData = options_.dataSets.empty() ? std::nullopt : std::optional(options_.dataSets[dataSet].isData);
    if (decides || isUsed_)
      scopes_.fileOpened(*opened, dataSet, isData.value_or(true));
    file.setPresenceFields(opened->presenceFields());
    fileDetails_ = {file, description.has_value()};
    fileDetails_.isData = isData;
    description_ = description;
    inspected_ = std::move(opened);
  } catch (...) {
    while (products_.size() > productsDeclared_)
      products_.pop_back();
    throw;
  }

  void StoredInput::makeReaders(EventFile const& file,
                                FileDescription const& description,
                                std::deque<EarlierProduct>& readers) {
    std::size_t const before = readers.size();
    try {
      for (StoredProduct const& stored : description.products) {
        if (knownIds_.contains(stored.id))
          continue;
        auto const branch = branchOf(stored);
        EarlierProduct& product =
            readers.emplace_back(stored, branch == edm::InEvent ? file.events : *file.scopes(branch).table);
        if (!inputCommands_.keeps(edm::ProductDescription(recordOf(product.reader, description))))
          readers.pop_back();
      }
    } catch (...) {
      while (readers.size() > before)
        readers.pop_back();
      throw;
    }
  }

  void StoredInput::fileOpened(std::shared_ptr<FileVisit> const& visit) {
    auto const opened = std::move(inspected_);
    InputFile const& file = opened->events;
    if (auto const& description = opened->description) {
      if (description->isIncomplete)
        edm::LogWarning("PoolSource") << "The file '" << file.path() << "' is incomplete: a signal cut its job short.";
      history_->add(description->processes);
      std::ranges::for_each(description->menus, addMenu);
      if (!isPlanned_)
        declare(file, *description);
    }
    if (!isPlanned_)
      return inputTables().openedEarly(visit, description_);
    compare(*opened);
    inputTables().opened(*opened, visit);
  }

  void StoredInput::declare(InputFile const& file, FileDescription const& description) {
    if (!std::exchange(isUsed_, true))
      history_->compression = {description.compressionAlgorithm, description.compressionLevel};
    history_->hasEventDetails |= EventDetails::OfFile(file, true).isStored[EventDetails::Time];
    for (Leaf const& leaf : eventDetailLeaves())
      ownedColumns_.insert(leaf.path);
    ownedColumns_.merge(description.ownColumns(edm::InEvent));

    for (StoredProduct const& stored : description.products)
      knownIds_.insert(stored.id);
    for (; productsDeclared_ != products_.size(); ++productsDeclared_) {
      EarlierProduct& product = products_[productsDeclared_];
      StoredProduct const& stored = product.reader.stored();
      if (stored.process == source_.description().processName())
        throw edm::Exception(edm::errors::Configuration)
            << "The process name '" << stored.process << "' has been used already, for the products in '" << file.path()
            << "'. Give this process another name.";
      product.output = static_cast<unsigned>(source_.earlierOutput(recordOf(product.reader, description)));
    }
  }

  bool StoredInput::isKeptByOutput(ProductRecord const& record) const {
    return std::ranges::any_of(demand_.outputCommands,
                               [&](KeepRules const* rules) { return rules->keeps(edm::ProductDescription(record)); });
  }

  bool StoredInput::isAskedFor(ProductRecord const& record) const {
    return std::ranges::any_of(demand_.earlierInputs, [&](Input const& input) {
      return input.matches(edm::ProductDescription(record), source_.description().processName());
    });
  }

  bool StoredInput::mayWantFurtherProducts() const {
    auto const declared = source_.outputs();
    auto const isAnswered = [&](Input const& input) {
      return std::ranges::any_of(
          declared, [&](auto const& product) { return input.matches(product, source_.description().processName()); });
    };
    return demand_.takesUnnamed || !std::ranges::all_of(demand_.earlierInputs, isAnswered) ||
           std::ranges::any_of(declared, [this](auto const& product) { return isKeptByOutput(product.record()); }) ||
           std::ranges::any_of(demand_.outputCommands,
                               [this](KeepRules const* rules) { return rules->mayKeepOtherLabels(demand_.ownLabels); });
  }

  std::exception_ptr StoredInput::whyUnfitForJoining(InputFile const& file, FileDescription const& description) const {
    if (description.isIncomplete)
      return std::make_exception_ptr(openError(file.path(), "it is incomplete: its job was cut short. Run that again"));
    for (EarlierProduct const& product : products_)
      if (StoredProduct const* const here = product.reader.findIn(description))
        if (auto const unread = product.reader.unreadLeaves(*here); !unread.empty())
          return std::make_exception_ptr(
              edm::Exception(edm::errors::ProductNotFound)
              << "The type of " << here->name() << " has changed: the merged file would lack " << join(unread)
              << " of '" << file.path() << "'. Merge it with files of its own kind, and with the code that wrote it.");
    return nullptr;
  }

  void StoredInput::prepareFor(InputDemand demand, bool mayStoreColumns, EventReader const& reader) {
    demand_ = std::move(demand);
    if (mayStoreColumns || (isUsed_ && mayWantFurtherProducts())) {
      auto const limit = demand_.maxEvents;
      auto const takeProducts = [this](EventFile const& opened, FileDescription const& description) {
        InputFile const& file = opened.events;
        makeReaders(opened, description, products_);
        history_->add(description.processes);
        declare(file, description);
        if (!history_->unfitForJoining)
          history_->unfitForJoining = whyUnfitForJoining(file, description);
      };
      history_->columns = survey_ = std::make_shared<InputSurvey>(
          reader, options_, limit < 0 ? std::nullopt : std::optional<std::uint64_t>(limit), takeProducts);
      history_->mayHaveRealData =
          survey_->mayHaveRealData() || std::ranges::any_of(options_.dataSets, &DataSet::isData);
    }
    // The files may have different histories.
    auto const processes = history_->processes();
    for (EarlierProduct const& product : products_) {
      ProductRecord& record = source_.outputs()[product.output].record();
      record.age = ageOf(record.process, processes);
    }
    for (std::size_t const stored = products_.size(); Input const& input : demand_.earlierInputs)
      for (std::size_t index = 0; index != stored; ++index)
        declareAsWanted(input, products_[index]);
  }

  void StoredInput::declareAsWanted(Input const& input, EarlierProduct const& product) {
    std::string const& process = source_.description().processName();
    ProductRecord record = source_.outputs()[product.output].record();
    if (!input.type.described ||
        !Input{{record.type->info}, input.tag, input.branch}.matches(edm::ProductDescription(record), process))
      return;
    TypeStructure const* const wanted = input.type.described->structure;
    RuntimeSchema const* const stored = runtimeSchemaOf(*record.type);
    if (stored && wanted && wanted->kind == TypeStructure::Kind::Table) {
      ColumnMatch const checked(*stored, TableRequest::of(schemaOf(*input.type.described).value()), input.tag);
      record.type = &transientTypeOf(*input.type.described);
    } else if (auto const schema = schemaOfUnknown(product.reader);
               WantedTable::behind(input.type) && !schema.columns.empty()) {
      record.type = &transientTypeOf(tableTypeOf(schema));
    } else {
      return;
    }
    if (std::ranges::any_of(products_, [&](EarlierProduct const& other) {
          return &other.reader.type() == record.type && other.reader.stored().id == product.reader.stored().id;
        }))
      return;
    record.id = {};
    EarlierProduct& added = products_.emplace_back(product.reader.stored(), *record.type);
    added.output = static_cast<unsigned>(source_.earlierOutput(std::move(record)));
    ++productsDeclared_;
  }

  void StoredInput::compare(EventFile const& opened) {
    InputFile const& file = opened.events;
    auto const& description = opened.description;
    for (Needed const& needed : needed_) {
      StoredProduct const& first = needed.product->reader.stored();
      StoredProduct const* const here = description ? needed.product->reader.findIn(*description) : nullptr;
      // Whatever else has its field would be taken for it.
      bool const isCleanlyAbsent = !here && !file.find(first.leaves.front());
      if (file.entries() == 0 || (isCleanlyAbsent && needed.isOptional))
        continue;
      if (here && here->field == first.field) {
        needed.product->reader.requireSameMembers(*here, file.path());
        continue;
      }
      throw edm::Exception(edm::errors::ProductNotFound)
          << "The file '" << file.path() << "' "
          << (here              ? "has another field for "
              : isCleanlyAbsent ? "lacks "
                                : "has something else in the field of ")
          << first.name() << ", unlike another of the job's files. "
          << (isCleanlyAbsent ? "Declare it with mayConsume, drop" : "Drop")
          << " it with inputCommands, or read the files in separate jobs.";
    }
    if (!description)
      return;
    // The members of other runs and lumis are found by name in each file.
    for (EarlierProduct const& product : products_)
      if (product.isNeeded && !product.reader.codec() && product.reader.stored().table != tableNames[edm::InEvent])
        if (StoredProduct const* const here = product.reader.findIn(*description))
          product.reader.requireSameMembers(*here, file.path());
    checkFurtherProducts(opened, *description);
  }

  void StoredInput::checkFurtherProducts(EventFile const& opened, FileDescription const& description) {
    InputFile const& file = opened.events;
    std::deque<EarlierProduct> further;
    makeReaders(opened, description, further);
    for (EarlierProduct const& product : further)
      if (auto const record = recordOf(product.reader, description); isKeptByOutput(record) || isAskedFor(record))
        throw edm::Exception(edm::errors::ProductNotFound)
            << "The job wants " << product.reader.stored().name() << " of '" << file.path()
            << "', which the job's first file lacks. Put that file first, or drop the product with inputCommands.";
    if (demand_.takesUnnamed && !further.empty() && !std::exchange(hasWarned_, true))
      edm::LogWarning("PoolSource") << "The file '" << file.path() << "' has products that the job's first file lacks, "
                                    << "such as " << further.front().reader.stored().name() << ". They are not read.";
    for (StoredProduct const& stored : description.products)
      knownIds_.insert(stored.id);
  }

  void StoredInput::requestColumns(EventReader& reader, unsigned& interests) {
    isPlanned_ = true;
    for (EarlierProduct& product : products_)
      product.isNeeded = source_.outputs()[product.output].record().readers > 0;
    linker_.emplace(products_, source_);
    for (EarlierProduct const& product : products_)
      if (product.isNeeded && product.reader.stored().table == tableNames[edm::InEvent]) {
        ProductRecord const& record = source_.outputs()[product.output].record();
        needed_.push_back({&product, record.readers == record.optionalReaders});
      }
    if (std::ranges::any_of(products_, [](auto const& product) {
          return product.isNeeded && product.reader.stored().table == tableNames[edm::InLumi];
        })) {
      scopes_.followLumis();
      // An event's reference may lead into a product of its lumi.
      interests |= globalLumis | (hasEventReferences() ? 0U : lumisApartFromEvents);
    }
    if (reader.file())
      compare({*reader.file(), description_});

    for (Needed& needed : needed_)
      needed.positions = needed.product->reader.request(needed.product->reader.stored(), [&](ColumnRequest request) {
        request.isOptional = needed.isOptional;
        return reader.request(request);
      });
    for (std::size_t detail = 0; Leaf const& leaf : eventDetailLeaves()) {
      if (history_->hasEventDetails || fileDetails_.isStored[detail])
        detailPositions_[detail] = reader.request({.name = leaf.path, .type = leaf.type, .isOptional = true});
      ++detail;
    }
  }

  bool StoredInput::next(EventReader& reader, edm::EventAuxiliary& identity) {
    if (!isAhead_)
      isAtEnd_ = !reader.next();
    std::uint64_t const entry = isAtEnd_ ? StoredScopes::endOfInput : entryOf(reader);
    if (std::exchange(isAtStart_, false) && options_.skipEvents > 0)
      scopes_.skipTo(entry);
    itemType_ = scopes_.isDue(entry) ? scopes_.announce(entry, identity) : ItemType::IsEvent;
    isAhead_ = itemType_ != ItemType::IsEvent;
    if (!isAhead_ && !isAtEnd_) {
      auto const times =
          fileDetails_.isStored[EventDetails::Time] ? detailPositions_[EventDetails::Time] : std::nullopt;
      identity = edm::EventAuxiliary(
          {reader.run(), reader.lumi(), 0},
          times ? edm::Timestamp(reader.chunk()->columns[*times]->value<std::uint64_t>(reader.position()))
                : edm::Timestamp());
    }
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
    UntypedAccess event(edm::Event(store, source_.ports()));
    Linker::Holders holders;
    for (Needed const& needed : needed_) {
      StoredRow const row{chunk.columns.data(), needed.positions.data(), entry};
      ProductReader const& product = needed.product->reader;
      try {
        if (!ProductReader::isIn(row))
          continue;
        void* const made = event.put(needed.product->output, [&](void* place) { return product.make(place, &row); });
        if (Codec const* const codec = product.codecWithReferences())
          holders.push_back({codec, made});
      } catch (...) {
        rethrowReading(product.stored(), chunk.file->path(), chunk.firstEntry + entry);
      }
    }
    if (!holders.empty() && linker_)
      linker_->link(holders, store);
  }

  void StoredInput::eraseProducts(ProductStore& event) const {
    for (Needed const& needed : needed_)
      event.erase(source_.ports().outputs[needed.product->output]);
  }

  void StoredInput::transit(PhaseCall const& call, unsigned dataSet) {
    if (!isUsed_)
      return;
    ProductAccess& scope = call.run ? static_cast<ProductAccess&>(*call.run) : *call.lumi;
    ProductStore& store = storeOf(scope);
    // A product that the first piece lacks is put only at the end, though it is declared for the beginning.
    ProductAccess asAtBeginning(store, source_.ports(), transitions[store.branch]);
    auto const holders = isBegin(call.phase) ? scopes_.begin(scope, dataSet) : scopes_.end(asAtBeginning);
    if (linker_)
      linker_->link(holders, store);
  }

}  // namespace septum::internal
