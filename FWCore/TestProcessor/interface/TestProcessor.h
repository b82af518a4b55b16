#pragma once

#include <memory>
#include <string>
#include <utility>

#include "FWCore/TestProcessor/interface/detail/Script.h"

namespace septum::internal {
  class Schedule;
}

namespace edm::test {

  /// An earlier process, which inputs can be said to come from.
  struct ProcessToken {
    std::string name;
  };

  template <class T>
  struct ESPutTokenT {
    unsigned int index = ~0U;
  };

  template <class T>
  using TestHandle = Handle<T>;

  /// A configuration whose `process` is a TestProcess, and the inputs that the test will make by hand.
  class TestProcessorConfig {
  public:
    explicit TestProcessorConfig(std::string python) : python_(std::move(python)) {}

    ProcessToken addExtraProcess(std::string const& name) const { return {name}; }

    template <class T>
    EDPutTokenT<T> produces(std::string const& label,
                            std::string const& instance = {},
                            ProcessToken const& process = {}) {
      script_.products.push_back({&septum::internal::productTypeOf<T>, InputTag(label, instance, process.name)});
      return EDPutTokenT<T>(septum::internal::TokenIndex(script_.products.size() - 1));
    }

    template <class Record, class T>
    ESPutTokenT<T> esProduces(std::string const& label = {}) {
      script_.conditions.push_back({&septum::internal::recordTypeOf<Record>(), &typeid(T), label});
      return {static_cast<unsigned int>(script_.conditions.size() - 1)};
    }

  private:
    friend class TestProcessor;

    std::string python_;
    septum::internal::TestScript script_;
  };

  /// What the tested module made of one event. It is valid until the next test.
  class Event {
  public:
    Event(septum::internal::ProductStore& store, septum::internal::Schedule const& schedule, std::string label)
        : store_(&store), schedule_(&schedule), label_(std::move(label)) {}

    template <class T>
    TestHandle<T> get(std::string const& instance = {}) const {
      auto const& input = request(septum::internal::wantedType<T>, instance);
      return {static_cast<T const*>(input.productIn(*store_)), input};
    }
    /// A filter's verdict; true for other modules.
    bool modulePassed() const { return store_->paths.front().accept(); }

  private:
    septum::internal::Input const& request(septum::internal::WantedType type, std::string const& instance) const;

    septum::internal::ProductStore* store_;
    septum::internal::Schedule const* schedule_;
    std::string label_;
  };

  /// Runs one module in a real job, an event at a time. Only one may exist at a time.
  class TestProcessor {
  public:
    using Config = TestProcessorConfig;

    explicit TestProcessor(Config const& config);
    /// Ends the job.
    ~TestProcessor();

    /// Each input is a pair of a token from the Config and a `unique_ptr`. EventSetup data holds until it is replaced,
    /// which begins a new lumi.
    template <class... Inputs>
    Event test(Inputs&&... inputs) {
      (give(inputs.first, std::move(inputs.second)), ...);
      return runEvent();
    }

    // Each of these runs the job to its end.
    void testBeginAndEndJobOnly();
    void testRunWithNoLuminosityBlocks();
    void testLuminosityBlockWithNoEvents();

    // These apply from the next test on.
    void setRunNumber(RunNumber_t run) { next_ = EventID(run, next_.luminosityBlock(), next_.event()); }
    void setLuminosityBlockNumber(LuminosityBlockNumber_t lumi) { next_ = EventID(next_.run(), lumi, next_.event()); }
    void setEventNumber(EventNumber_t event) { next_ = EventID(next_.run(), next_.luminosityBlock(), event); }

    std::string const& labelOfTestModule() const { return label_; }

  private:
    template <class T>
    void give(EDPutTokenT<T> token, std::unique_ptr<T> product) {
      auto const owner = std::make_shared<std::unique_ptr<T>>(std::move(product));
      script_.puts.push_back([token, owner](edm::Event& event) { event.put(token, std::move(*owner)); });
    }
    template <class T>
    void give(ESPutTokenT<T> token, std::unique_ptr<T> data) {
      script_.conditions.at(token.index).value = std::move(data);
      if (last_.run() == next_.run() && last_.luminosityBlock() == next_.luminosityBlock())
        setLuminosityBlockNumber(next_.luminosityBlock() + 1);
    }

    Event runEvent();
    void finish();

    struct Running;
    Running& running() const;

    septum::internal::TestScript script_;
    std::string label_;
    EventID next_{1, 1, 1}, last_;
    std::unique_ptr<Running> running_;
  };

}  // namespace edm::test
