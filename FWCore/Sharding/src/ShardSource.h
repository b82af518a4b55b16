#pragma once

#include <memory>
#include <optional>

#include "FWCore/Planner/interface/Schedule.h"
#include "FWCore/Sharding/src/ShardSurvey.h"

namespace septum::internal {

  /// A part of the job's source. What comes before that is passed over, unseen by any module. A survey is a part that
  /// begins after every event.
  class ShardSource : public edm::InputSource {
  public:
    ShardSource(edm::ParameterSet const& parameters, Schedule& schedule, Options const& options);
    ~ShardSource() override;

    bool nextEvent(edm::EventAuxiliary& identity) override;
    ItemType itemType() const override { return item_; }
    void readEvent(edm::Event& event) override { whole_.readEvent(event); }

  protected:
    edm::ParameterSet const& parameters_;
    edm::InputSource& whole_;
    /// Counted from the shard's begin, so negative until that is reached.
    long long events_ = 0, maxEvents_ = 0;
    long long const maxLumis_;
    edm::LuminosityBlockNumber_t lumi_ = 0;

  private:
    void start();
    /// What the item that has just been read begins.
    enum class Begins { Nothing, OnlyHidden, Shown, TooMany };
    Begins noteBegins();
    void beginHidden(ProductStore& store);
    void passOverEvent();
    /// Throws if the source has not ended where the survey found it to.
    void end() const;

    Schedule& schedule_;
    long long const jobsMaxEvents_;
    bool hasStarted_ = false;
    std::optional<ShardSurvey> survey_;
    Cut begin_;

    edm::EventAuxiliary next_;
    ItemType item_ = ItemType::IsEvent;
    /// What is still to be passed over of `next_`, once the job has begun its run or lumi.
    bool isLumiWaiting_ = false, isEventWaiting_ = false;
    edm::RunNumber_t run_ = 0;
    bool isInRun_ = false, isInLumi_ = false;
    std::uint64_t runs_ = 0, lumis_ = 0;
    /// Only the source sees these.
    std::unique_ptr<ProductStore> hiddenRun_, hiddenLumi_, hiddenEvent_;
  };

  class RangeShardSource : public ShardSource, public RangeSource {
  public:
    using ShardSource::ShardSource;

    unsigned extend(EventRange& range, std::size_t most, Within within, edm::EventAuxiliary& identity) override;
    bool bindsLumiBeginTimes() const override { return ranges_.bindsLumiBeginTimes(); }
    void noteProcessed(ProcessedEvents const& events) override;

  private:
    RangeSource& ranges_ = dynamic_cast<RangeSource&>(whole_);
  };

}  // namespace septum::internal
