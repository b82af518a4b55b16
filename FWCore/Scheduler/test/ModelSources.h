#pragma once

#include "FWCore/Framework/interface/InputSource.h"
#include "FWCore/Scheduler/test/ModelModules.h"
#include "FWCore/ServiceRegistry/interface/ServiceMaker.h"

// The sources and the service of a model's job.
namespace septum::test {

  inline edm::EventAuxiliary identityOfItem(std::size_t item) {
    edm::EventID const& id = record->job.items[item];
    return edm::EventAuxiliary({id.run(), record->job.lumiNumber(id.luminosityBlock()), id.event()}, edm::Timestamp(1));
  }

  class ModelSource : public edm::InputSource {
  public:
    using InputSource::InputSource;

  protected:
    edm::EDPutTokenT<Product> output_ = produces();
    std::size_t next_ = 0;

  private:
    bool nextEvent(edm::EventAuxiliary& identity) override {
      record->source.enter(1, "the source");
      bool const hasMore = next_ < record->job.items.size();
      if (hasMore)
        identity = identityOfItem(next_++);
      record->source.leave();
      return hasMore;
    }
    ItemType itemType() const override {
      edm::EventID const& id = record->job.items[next_ - 1];
      return id.event() ? ItemType::IsEvent : id.luminosityBlock() ? ItemType::IsLumi : ItemType::IsRun;
    }
    void readEvent(edm::Event& event) override { event.emplace(output_, mix(record->job.seed, event.id().event())); }
  };

  /// Some of the job's items. It counts as a product, and leaves half of its events' numbers until they are wanted.
  class ModelBlock : public internal::EventBlock {
  public:
    ModelBlock(std::size_t firstItem, internal::Ports const& ports, edm::EDPutTokenT<Product> output)
        : first(firstItem),
          size_(static_cast<unsigned>(
              std::min<std::size_t>(1 + mix(record->job.seed, first) % 30, record->job.items.size() - first))),
          ports_(ports),
          output_(output) {}

    unsigned size() const override { return size_; }
    edm::EventNumber_t eventNumberAt(unsigned position) const override {
      return record->job.items[first + position].event();
    }
    void identify(internal::EventIdentity& identity, unsigned position) const override {
      edm::EventAuxiliary const whole = identityOfItem(first + position);
      bool const isLate = position % 2 == 0;
      identity.set(isLate ? edm::EventAuxiliary({whole.run(), whole.luminosityBlock(), 0}) : whole);
      identity.takeNumberFrom(isLate ? this : nullptr, position);
    }

    void bind(internal::ProductStore& event, unsigned position) const override {
      event.origin = this;
      event.positionInOrigin = position;
      identify(event.identity, position);
      edm::Event(event, ports_).emplace(output_, mix(record->job.seed, eventNumberAt(position)));
    }
    void bindLateProducts(internal::ProductStore&) const override {}
    void unbind(internal::ProductStore& event, bool) const override {
      if (life_.value != alive)
        fail("an event outlives its block");
      event.eraseOutputs(ports_);
    }
    bool findTable(unsigned, unsigned, unsigned, std::vector<internal::TableStretch>&) const override { return false; }
    void fetchColumn(internal::Input&, internal::ProductStore&) const override {}

    std::size_t const first;

  private:
    static constexpr Value alive = 0xa11fe;

    Product life_{alive};
    unsigned size_;
    internal::Ports const& ports_;
    edm::EDPutTokenT<Product> output_;
  };

  class ModelRangeSource : public ModelSource, public internal::RangeSource {
  public:
    using ModelSource::ModelSource;

  private:
    unsigned extend(internal::EventRange& range, std::size_t most, Within within, edm::EventAuxiliary& last) override {
      auto const& items = record->job.items;
      std::size_t const item = next_ - 1;
      if (!block_ || item >= block_->first + block_->size())
        block_ = std::make_shared<ModelBlock>(item, declarationsOf(*this).ports(), output_);
      auto const position = static_cast<unsigned>(item - block_->first);
      if (range.count == 0)
        range = {block_, position};
      else if (range.block != block_ || range.first + range.count != position)
        return 0;
      auto const continues = [&](edm::EventID const& id) {
        return id.event() != 0 && id.run() == items[item].run() &&
               (within == Within::Run || id.luminosityBlock() == items[item].luminosityBlock());
      };
      while (next_ - item < most && next_ < block_->first + block_->size() && continues(items[next_]))
        ++next_;
      last = identityOfItem(next_ - 1);
      range.count += static_cast<unsigned>(next_ - item);
      return static_cast<unsigned>(next_ - item);
    }
    void noteProcessed(internal::ProcessedEvents const&) override {}

    std::shared_ptr<ModelBlock> block_;
  };

  struct PathWatcher {
    PathWatcher(edm::ParameterSet const&, edm::ActivityRegistry& registry) {
      registry.watchPreEvent([](edm::StreamContext const& stream) { move(stream, 0, stream.eventID().event()); });
      registry.watchPostEvent([](edm::StreamContext const& stream) { move(stream, stream.eventID().event(), 0); });
      registry.watchPrePathEvent([](edm::StreamContext const&, edm::PathContext const&) {});
      registry.watchPostPathEvent(
          [](edm::StreamContext const& stream, edm::PathContext const& path, edm::HLTPathStatus const& status) {
            unsigned const index = path.pathID() + (path.isEndPath() ? record->job.triggerPaths : 0);
            if (std::exchange(record->paths[stream.eventID().event()][index], status).wasrun())
              fail(path.pathName() + " ends twice in one event");
          });
    }

    static void move(edm::StreamContext const& stream, Value from, Value to) {
      auto& current = record->streamEvent(record->job.modules.size(), stream.streamID());
      if (current.exchange(to, std::memory_order_relaxed) != from && !record->mayOverlap)
        fail("a service sees the events of a stream overlap");
    }
  };

}  // namespace septum::test
