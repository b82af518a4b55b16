#include "FWCore/TestProcessor/interface/TestProcessor.h"

#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/Planner/interface/Schedule.h"
#include "FWCore/PythonParameterSet/interface/LoadConfiguration.h"
#include "FWCore/Scheduler/interface/Job.h"

namespace edm::test {

  using namespace septum::internal;

  struct TestProcessor::Running {
    explicit Running(ParameterSet const& configuration) : job(configuration, stopRequested) {}

    std::atomic<bool> stopRequested = false;
    Job job;
    /// The test has been told of a failure, so the end of the job need not repeat it.
    bool hasFailed = false;
  };

  Input const& Event::request(WantedType type, std::string const& instance) const {
    auto const& catalog = schedule_->catalog.all();
    auto const input = std::make_shared<Input>(Input{type, InputTag(label_, instance), InEvent, nullptr, &catalog});
    for (auto const* product : catalog)
      if (product->record().age == 0 && input->matches(*product, product->processName()))
        input->product = product;
    store_->keepExtra(nullptr, input);
    return *input;
  }

  TestProcessor::TestProcessor(Config const& config) : script_(config.script_) {
    ParameterSet configuration = loadConfiguration({"-c"}, config.python_);
    auto const& paths = configuration.getParameterSetVector("paths");
    if (paths.size() != 2 || paths.front().getParameter<std::vector<std::string>>("modules").size() != 1)
      throw Exception(errors::Configuration, "A test's configuration calls process.moduleToTest, and has no Paths.");
    label_ = paths.front().getParameter<std::vector<std::string>>("modules").front();
    script_.attachTo(configuration);
    ParameterSet options = configuration.getParameterSet("options");
    options.addUntrackedParameter("numberOfStreams", 1U);
    configuration.addParameter("options", options);
    running_ = std::make_unique<Running>(configuration);
  }

  TestProcessor::~TestProcessor() {
    if (!running_)
      return;
    bool const hadFailed = running_->hasFailed;
    try {
      finish();
    } catch (std::exception const& error) {
      if (!hadFailed)
        LogError("TestProcessor") << "The end of the job failed:\n" << error.what();
    }
  }

  TestProcessor::Running& TestProcessor::running() const {
    if (!running_)
      throw Exception(errors::LogicError, "This TestProcessor's job has ended; make a new one.");
    return *running_;
  }

  Event TestProcessor::runEvent() {
    Running& running = this->running();
    script_.next = {InputSource::ItemType::IsEvent, next_};
    last_ = next_;
    setEventNumber(next_.event() + 1);
    try {
      return {running.job.runOneEvent(), running.job.schedule(), label_};
    } catch (...) {
      running.hasFailed = true;
      throw;
    }
  }

  void TestProcessor::finish() {
    running();
    std::exchange(running_, nullptr)->job.run();
  }

  void TestProcessor::testBeginAndEndJobOnly() { finish(); }

  void TestProcessor::testRunWithNoLuminosityBlocks() {
    script_.next = {InputSource::ItemType::IsRun, next_};
    finish();
  }

  void TestProcessor::testLuminosityBlockWithNoEvents() {
    script_.next = {InputSource::ItemType::IsLumi, next_};
    finish();
  }

}  // namespace edm::test
