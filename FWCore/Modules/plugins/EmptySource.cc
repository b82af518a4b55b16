#include <algorithm>
#include <memory>

#include "FWCore/Engine/interface/ColumnSource.h"
#include "FWCore/Framework/interface/InputSource.h"
#include "FWCore/Framework/interface/detail/EventCounting.h"

namespace septum::internal {

  namespace {
    class CountedBlock final : public EventBlock {
    public:
      static constexpr unsigned events = 1 << 20;

      CountedBlock(EventCounting const& counting, std::uint64_t firstIndex) : first(firstIndex), counting_(counting) {}

      unsigned size() const override { return events; }
      void identify(EventIdentity& identity, unsigned position) const override {
        identity.set(counting_.at(first + position).identity());
      }
      edm::EventNumber_t eventNumberAt(unsigned position) const override {
        return counting_.at(first + position).id.event();
      }

      void bind(ProductStore& event, unsigned position) const override {
        auto const counted = counting_.at(first + position);
        event.origin = this;
        event.positionInOrigin = position;
        event.identity.set(counted.identity());
        event.lumiBeginTime = counted.lumiBeginTime;
      }

      // Its events have no products.
      void bindLateProducts(ProductStore&) const override {}
      void unbind(ProductStore&, bool) const override {}
      void fetchColumn(Input&, ProductStore&) const override {}
      bool findTable(unsigned, unsigned, unsigned, std::vector<TableStretch>&) const override { return false; }

      std::uint64_t const first;

    private:
      EventCounting const counting_;
    };
  }  // namespace

  /// Events with numbers and no products, without end.
  class EmptySource : public edm::InputSource, public RangeSource {
  public:
    EmptySource(edm::ParameterSet const& parameters, edm::InputSourceDescription const&) : counting_(parameters) {}

    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
      edm::ParameterSetDescription description;
      edm::ProducerSourceBase::fillDescription(description);
      descriptions.add("source", description);
    }

  private:
    bool nextEvent(edm::EventAuxiliary& identity) override {
      identity = counting_.at(given_++).identity();
      return true;
    }

    unsigned extend(EventRange& range, std::size_t most, Within within, edm::EventAuxiliary& identity) override {
      std::uint64_t const index = given_ - 1;
      if (!block_ || index - block_->first >= block_->size())
        block_ = std::make_shared<CountedBlock>(counting_, index);
      auto const position = static_cast<unsigned>(index - block_->first);
      if (range.count == 0)
        range = {block_, position};
      else if (range.block != block_ || range.first + range.count != position)
        return 0;
      auto const inScope = within == Within::Lumi ? counting_.leftInLumi(index) : counting_.leftInRun(index);
      auto const added = static_cast<unsigned>(std::min<std::uint64_t>({most, inScope, block_->size() - position}));
      range.count += added;
      given_ = index + added;
      identity = counting_.at(given_ - 1).identity();
      return added;
    }

    bool bindsLumiBeginTimes() const override { return true; }
    bool canSkipReading() const override { return true; }
    void readEvent(edm::Event&) override {}
    void noteProcessed(ProcessedEvents const&) override {}

    EventCounting const counting_;
    std::uint64_t given_ = 0;
    std::shared_ptr<CountedBlock const> block_;
  };

}  // namespace septum::internal

using septum::internal::EmptySource;
DEFINE_FWK_INPUT_SOURCE(EmptySource);
