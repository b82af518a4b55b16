#include "FWCore/Histograms/interface/detail/HistogramBook.h"

#include <algorithm>
#include <map>
#include <optional>

#include "FWCore/Histograms/src/DataSetSums.h"
#include "FWCore/Histograms/src/Totals.h"
#include "FWCore/ServiceRegistry/interface/ActivityRegistry.h"
#include "FWCore/ServiceRegistry/interface/Service.h"
#include "FWCore/Utilities/interface/Exception.h"

namespace septum::internal {

  namespace {
    std::vector<DataSetRecord> dataSetsOfJob() {
      auto const* const ledger = findService<DataSetLedger>();
      return ledger ? ledger->records() : std::vector<DataSetRecord>();
    }

    /// Within a data set's folder: the nominal histogram's, and then each variation's.
    std::vector<std::string> pathsOf(HistogramDefinition const& definition) {
      auto const* const ledger = findService<DataSetLedger>();
      auto const varied = ledger ? ledger->variedModule(definition.module) : std::nullopt;
      std::string const& folder = varied ? varied->original : definition.module;
      std::string path = definition.name;
      if (path.starts_with('/'))
        path.erase(0, 1);
      else if (!folder.empty())
        path.insert(0, folder + '/');
      if (varied)
        path += "__" + varied->variation;
      std::vector paths(definition.variations.size() + 1, path);
      for (std::size_t set = 1; set < paths.size(); ++set)
        paths[set] += "__" + definition.variations[set - 1];
      return paths;
    }
  }  // namespace

  class HistogramBook::Pages {
  public:
    std::shared_ptr<BookedHistogram> book(HistogramDefinition definition) {
      std::scoped_lock const lock(mutex_);
      std::pair key{definition.module, definition.name};
      auto found = pages_.find(key);
      if (found == pages_.end())
        found = pages_.emplace(std::move(key), Page{std::make_shared<BookedHistogram>(std::move(definition))}).first;
      else if (found->second.booked->definition() != definition)
        throw edm::Exception(edm::errors::Configuration)
            << definition.subject() << " is declared twice, with other axes, variations or title.";
      return found->second.booked;
    }

    bool isEmpty() const { return pages_.empty() && dataSets_.empty(); }

    void beginJob() {
      BatchAttempt::takeRepeatedModules();
      dataSets_ = dataSetsOfJob();
    }

    /// Nothing is being filled, and no data set's run is open, when this is called.
    void turnTo(std::optional<std::size_t> dataSet) {
      if (dataSets_.empty() || dataSet == current_)
        return;
      putAway(std::exchange(current_, dataSet));
    }

    void beginRun() {
      if (!dataSets_.empty())
        turnTo(findService<DataSetLedger>()->current());
    }

    void endJob() {
      // Also after a failure, since the devices may be reset before the book is destroyed.
      try {
        putAway(dataSets_.empty() ? std::optional<std::size_t>(0) : std::nullopt);
      } catch (...) {
        dropRemoteCopies();
        throw;
      }
      dropRemoteCopies();
      dataSets_ = dataSetsOfJob();
      place();
      auto const repeated = BatchAttempt::takeRepeatedModules();
      for (auto& [key, page] : pages_) {
        if (page.booked->wasFilledOutsideCalls() && repeated.contains(key.first))
          throw edm::Exception(edm::errors::LogicError)
              << page.booked->definition().subject()
              << " may have counted events twice: a batch was launched again after an exception, and other threads "
                 "fill for the module. Fill in launchBatch itself, or in the event method.";
      }
    }

    /// Gives each page its paths, and returns all that a data set's folder has.
    std::vector<std::string> place() {
      std::map<std::string, std::string> owners;
      auto const claim = [&](std::string const& path, std::string const& owner) {
        if (auto const [earlier, isNew] = owners.emplace(path, owner); !isNew)
          refuseClash(earlier->second, owner, path);
      };
      if (!dataSets_.empty())
        for (auto const& own : histogramsOf(dataSets_[0]))
          claim(own.path.substr(dataSets_[0].name.size() + 1), "The data set's own histogram");
      for (auto& [key, page] : pages_) {
        page.paths = pathsOf(page.booked->definition());
        for (auto const& path : page.paths)
          claim(path, page.booked->definition().subject());
      }
      std::vector<std::string> paths;
      for (auto const& [path, owner] : owners) {
        if (auto const inner = owners.lower_bound(path + '/');
            inner != owners.end() && inner->first.starts_with(path + '/'))
          refuseClash(owner, inner->second, path);
        for (auto const& folder : folders())
          paths.push_back(folder + path);
      }
      return paths;
    }

    void write(std::function<void(StoredHistogram const&)> const& store) const {
      for (std::size_t dataSet = 0; auto const& folder : folders()) {
        if (!dataSets_.empty())
          std::ranges::for_each(histogramsOf(dataSets_[dataSet]), store);
        for (auto const& [key, page] : pages_) {
          std::optional<Totals> empty;
          auto const found = page.totals.find(dataSet);
          Totals const& totals = found != page.totals.end() ? found->second : empty.emplace(*page.booked);
          for (std::size_t set = 0; set < page.paths.size(); ++set)
            store(totals.stored(set, folder + page.paths[set]));
        }
        ++dataSet;
      }
    }

  private:
    struct Page {
      std::shared_ptr<BookedHistogram> booked;
      /// By data set.
      std::map<std::size_t, Totals> totals = {};
      std::vector<std::string> paths = {};
    };

    [[noreturn]] static void refuseClash(std::string const& one, std::string other, std::string const& path) {
      other[0] = 't';
      throw edm::Exception(edm::errors::Configuration)
          << one << " and " << other << " both need the place '" << path << "' in the file. Rename one of them.";
    }

    std::vector<std::string> folders() const {
      std::vector<std::string> names(dataSets_.empty() ? 1 : 0);
      for (auto const& dataSet : dataSets_)
        names.push_back(dataSet.name + '/');
      return names;
    }

    void dropRemoteCopies() {
      for (auto& [key, page] : pages_)
        page.booked->dropRemoteCopies();
    }

    void putAway(std::optional<std::size_t> dataSet) {
      for (auto& [key, page] : pages_) {
        auto const copy = page.booked->take();
        if (std::ranges::all_of(copy, [](double number) { return number == 0; }))
          continue;
        if (!dataSet)
          throw edm::Exception(edm::errors::LogicError)
              << page.booked->definition().subject()
              << " was filled before the first run or after the last, and so for no data set. Fill it for an event, a "
                 "lumi or a run.";
        page.totals.try_emplace(*dataSet, *page.booked).first->second.add(copy);
      }
    }

    std::mutex mutex_;
    /// By module and name.
    std::map<std::pair<std::string, std::string>, Page> pages_;
    std::vector<DataSetRecord> dataSets_;
    std::optional<std::size_t> current_;
  };

  HistogramBook::HistogramBook(edm::ActivityRegistry& registry) : pages_(std::make_unique<Pages>()) {
    registry.watchPreBeginJob([this](auto const&) { pages_->beginJob(); });
    // To refuse a clash before the first event.
    registry.watchPostBeginJob([this] { pages_->place(); });
    registry.preGlobalBeginRunSignal_.connectPassive([this](auto const&) { pages_->beginRun(); });
    registry.preModuleEndStreamSignal_.connectPassive([this](auto const&, auto const&) { pages_->turnTo({}); });
    registry.watchPreEndJob([this] { pages_->turnTo({}); });
    registry.watchPostEndJob([this] { pages_->endJob(); });
    serviceCell(typeid(HistogramBook)) = this;
  }

  HistogramBook::~HistogramBook() { serviceCell(typeid(HistogramBook)) = nullptr; }

  std::shared_ptr<BookedHistogram> HistogramBook::book(HistogramDefinition definition) {
    auto const* const book = findService<HistogramBook>();
    if (!book)
      throw edm::Exception(edm::errors::Configuration)
          << definition.subject() << " has no file to go to. Add this to the configuration:\n"
          << R"(  process.TFileService = cms.Service("TFileService", fileName=cms.string("histograms.root")))";
    return book->pages_->book(std::move(definition));
  }

  bool HistogramBook::isEmpty() const { return pages_->isEmpty(); }

  std::vector<std::string> HistogramBook::paths() const { return pages_->place(); }

  void HistogramBook::write(std::function<void(StoredHistogram const&)> const& store) const { pages_->write(store); }

}  // namespace septum::internal
