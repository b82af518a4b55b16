// EventReader on a made-up format, which stands in for Parquet and counts what is read.

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <unistd.h>

#include <atomic>
#include <catch2/catch_all.hpp>
#include <filesystem>
#include <fstream>
#include <thread>

#include "FWCore/Input/src/EventReader.h"
#include "FWCore/PluginManager/interface/detail/Registry.h"
#include "FWCore/Utilities/interface/Exception.h"

using namespace septum::internal;

namespace {
  constexpr std::uint64_t fileEntries = 1'000'000, groupEntries = 150'000, runEntries = 600'000;

  struct Census {
    std::uint64_t lumiEntries = 3;
    bool hasDamagedEvents = false;
    std::atomic<std::uint64_t> eventsRead = 0, valuesRead = 0, jumpsIntoGroups = 0, valueCursors = 0;
    std::atomic<int> openFiles = 0;
  };
  Census* census = nullptr;

  std::uint32_t runOf(std::uint64_t entry) { return 1 + entry / runEntries; }
  std::uint32_t lumiOf(std::uint64_t entry) { return 1 + entry / census->lumiEntries % 4; }
  std::uint32_t eventOf(std::uint64_t entry) { return 7 * entry + 1; }

  class CountingColumn final : public ColumnReader {
  public:
    explicit CountingColumn(std::string name) : name_(std::move(name)) { census->valueCursors += name_ == "x"; }

    void read(std::uint64_t first, std::size_t count, Column& target) override {
      census->jumpsIntoGroups += std::exchange(next_, first + count) != first && first % groupEntries != 0;
      census->eventsRead += name_ == "event" ? count : 0;
      census->valuesRead += name_ == "x" ? count : 0;
      if (name_ == "event" && census->hasDamagedEvents)
        throw std::runtime_error("it is damaged");
      auto* const valueOf = name_ == "run" ? runOf : name_ == "luminosityBlock" ? lumiOf : eventOf;
      auto* const numbers = reinterpret_cast<std::uint32_t*>(target.addNumbers(count));
      for (std::size_t i = 0; i != count; ++i)
        numbers[i] = valueOf(first + i);
    }

  private:
    std::string name_;
    std::uint64_t next_ = 0;
  };

  class CountingFile final : public FileReader {
  public:
    CountingFile() { ++census->openFiles; }
    ~CountingFile() override { --census->openFiles; }

    std::uint64_t entries() const override { return fileEntries; }
    std::vector<std::string> columnNames() const override { return {"run", "luminosityBlock", "event", "x"}; }
    std::optional<ColumnDescription> describe(std::string const& name) const override {
      if (name == "absent")
        return std::nullopt;
      return ColumnDescription{"uint32", ColumnType{Number::UInt32}};
    }
    std::uint64_t groupBoundary(std::uint64_t entry) const override {
      return (entry + groupEntries - 1) / groupEntries * groupEntries;
    }
    std::uint64_t bytesOf(std::string const&) const override { return 4 * fileEntries; }
    std::unique_ptr<ColumnReader> openColumn(std::string const& name) override {
      return std::make_unique<CountingColumn>(name);
    }
  };

  constexpr FileFormat format{[](std::string const&, std::string const&) -> std::unique_ptr<FileReader> {
                                return std::make_unique<CountingFile>();
                              },
                              nullptr};
  PluginRegistration const registration{fileReaderCategory, "Parquet", {&format, nullptr, ""}};

  struct Job : Census {
    Job() {
      census = this;
      std::ofstream(path) << "PAR1";
    }
    ~Job() {
      reader.reset();
      std::filesystem::remove(path);
    }

    /// Reads the column `x`, which equals the event number.
    void open(EventReader::Options options = {}, std::size_t files = 1) {
      options.fileNames.assign(files, path);
      reader.emplace(std::move(options));
      reader->request({"x", {Number::UInt32}});
    }

    template <class Action>
    void onThreads(int threads, Action action) {
      tbb::global_control const limit(tbb::global_control::max_allowed_parallelism, threads);
      tbb::task_arena(threads).execute(action);
    }

    std::uint64_t entry() const { return reader->chunk()->firstEntry + reader->position(); }
    bool isAt(std::uint64_t wanted) const {
      return entry() == wanted && reader->run() == runOf(wanted) && reader->lumi() == lumiOf(wanted) &&
             reader->chunk()->columns[0]->value<std::uint32_t>(reader->position()) == eventOf(wanted);
    }

    /// Moves to the first event of the next chunk.
    bool nextChunk() {
      if (auto const& chunk = reader->chunk())
        reader->skip(chunk->size - 1 - reader->position());
      return reader->next();
    }

    std::string const path = std::filesystem::temp_directory_path() / ("septum-reader-" + std::to_string(getpid()));
    std::optional<EventReader> reader;
  };
}  // namespace

TEST_CASE_METHOD(Job, "every entry comes once and in order, and no event number is read unasked") {
  int const threads = GENERATE(1, 2, 16);
  open({}, 2);
  std::uint64_t events = 0;
  onThreads(threads, [&] {
    while (reader->next() && isAt(events % fileEntries) && !reader->chunk()->eventNumbersIfRead())
      ++events;
  });
  CHECK(events == 2 * fileEntries);
  CHECK(valuesRead == 2 * fileEntries);
  CHECK(eventsRead == 0);
  CHECK(jumpsIntoGroups == 0);
  if (threads == 1)
    CHECK(valueCursors == 2);
}

TEST_CASE_METHOD(Job, "a column is decoded once, under whichever names and in whichever order it is asked for") {
  ColumnType const type{Number::UInt32};
  std::array<ColumnRequest, 3> const requests{{{"x", type}, {"absent", type, "x"}, {"x", type, "absent", true}}};
  auto const first = GENERATE(0U, 1U, 2U);
  reader.emplace(EventReader::Options{.fileNames = {path}, .treeName = "", .selection = {}});
  for (std::size_t index = 0; index != requests.size(); ++index)
    reader->request(requests[(first + index) % requests.size()]);
  while (nextChunk())
    for (std::size_t position = 0; position != requests.size(); ++position)
      CHECK(reader->chunk()->columns.at(position)->value<std::uint32_t>(0) == eventOf(entry()));
  CHECK(valuesRead == fileEntries);
}

TEST_CASE_METHOD(Job, "a chunk tells whether its run and its lumi change") {
  lumiEntries = GENERATE(3, 100'000, fileEntries);
  open();
  while (nextChunk()) {
    Chunk const& chunk = *reader->chunk();
    auto const first = chunk.firstEntry, last = first + chunk.size - 1;
    CHECK(chunk.selectsAll);
    CHECK(chunk.isOneRun == (runOf(first) == runOf(last)));
    CHECK(chunk.isOneLumi == (chunk.isOneRun && first / lumiEntries == last / lumiEntries));
  }
}

TEST_CASE_METHOD(Job, "skipped rows count as given") {
  std::vector<std::shared_ptr<FileVisit>> visits;
  EventReader::Options options;
  options.onNewFile = [&](InputFile&, auto const& visit) { visits.push_back(visit); };
  open(options, 2);
  REQUIRE(reader->next());
  reader->skip(100);
  CHECK(isAt(100));
  REQUIRE(reader->next());
  CHECK(isAt(101));
  while (nextChunk()) {
  }
  CHECK(visits.at(1)->selectedBefore == fileEntries);
}

TEST_CASE_METHOD(Job, "a selection of lumis and skipEvents need no event numbers, and skipped events no columns") {
  int const threads = GENERATE(1, 16);
  lumiEntries = GENERATE(3, 200'000);
  EventReader::Options options;
  options.skipEvents = 210'001;
  options.selection.lumisToSkip = EventSet{std::vector{edm::LuminosityBlockRange(1, 2, 1, 2)}};
  open(options);
  std::vector<std::uint64_t> expected;
  for (std::uint64_t entry = 0; entry != fileEntries; ++entry)
    if (runOf(entry) != 1 || lumiOf(entry) != 2)
      expected.push_back(entry);
  auto next = options.skipEvents;
  onThreads(threads, [&] {
    while (reader->next() && isAt(expected.at(next)) && reader->chunk()->isSelected(reader->position()))
      ++next;
  });
  CHECK(next == expected.size());
  CHECK(eventsRead == 0);
  CHECK(valuesRead <= fileEntries - expected[options.skipEvents - 1]);
}

TEST_CASE_METHOD(Job, "a selection of events reads only the chunks that have them") {
  EventReader::Options options;
  options.selection.eventsToProcess =
      EventSet{std::vector{edm::EventRange(2, 0, eventOf(700'000), 2, 0, eventOf(700'001))}};
  open(options);
  std::vector<edm::EventNumber_t> numbers;
  onThreads(16, [&] {
    while (reader->next())
      numbers.push_back(reader->chunk()->eventNumbers()[reader->position()]);
  });
  CHECK(numbers == std::vector<edm::EventNumber_t>{eventOf(700'000), eventOf(700'001)});
  CHECK(eventsRead == fileEntries);
  CHECK(valuesRead < groupEntries);
}

TEST_CASE_METHOD(Job, "any thread may ask for event numbers and drop a chunk, after the reader has gone") {
  open();
  REQUIRE(reader->next());
  auto chunk = reader->chunk();
  auto const size = chunk->size;
  reader.reset();
  std::atomic<int> right = 0;
  {
    std::vector<std::jthread> threads;
    for (int i = 0; i != 4; ++i)
      threads.emplace_back([&right, chunk] { right += chunk->id(5) == edm::EventID(1, lumiOf(5), eventOf(5)); });
    chunk.reset();
  }
  CHECK(right == 4);
  CHECK(eventsRead == size);
  CHECK(openFiles == 0);
}

TEST_CASE_METHOD(Job, "event numbers are decoded ahead once two chunks have been asked for them") {
  open();
  onThreads(1, [&] {
    for (int chunk = 0; nextChunk(); ++chunk) {
      CHECK((reader->chunk()->eventNumbersIfRead() != nullptr) == (chunk >= 2));
      CHECK(reader->chunk()->eventNumbers()[0] == eventOf(entry()));
    }
  });
  CHECK(eventsRead == fileEntries);
}

TEST_CASE_METHOD(Job, "damaged event numbers matter only to whoever asks") {
  hasDamagedEvents = true;
  open();
  while (nextChunk()) {
    CHECK(isAt(entry()));
    CHECK_THROWS_WITH(reader->chunk()->eventNumbers(), Catch::Matchers::ContainsSubstring("column 'event'"));
  }
}

TEST_CASE_METHOD(Job, "a short job reads little ahead") {
  auto const events = GENERATE(1U, 100'000U);
  open();
  reader->expectAtMost(events);
  onThreads(16, [&] {
    for (unsigned event = 0; event != events; ++event)
      reader->next();
    reader.reset();
  });
  CHECK(valuesRead < events + 4096);
}

TEST_CASE_METHOD(Job, "a job that stops unannounced has read only its first chunk, which grows with the threads") {
  auto const threads = GENERATE(4U, 16U);
  open();
  onThreads(threads, [&] {
    reader->next();
    reader.reset();
  });
  CHECK(valuesRead == 1024 * threads);
}

TEST_CASE_METHOD(Job, "chunks are reused") {
  open();
  onThreads(1, [&] {
    REQUIRE(reader->next());
    auto const* const first = reader->chunk().get();
    while (nextChunk())
      CHECK(reader->chunk().get() == first);
  });
}
