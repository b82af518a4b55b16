#include <algorithm>
#include <vector>

#include "FWCore/Framework/interface/ESProducer.h"

namespace {

  /// Gives a record intervals that start at the listed runs or times, and no data.
  class EmptyESSource : public edm::EventSetupRecordIntervalFinder {
  public:
    explicit EmptyESSource(edm::ParameterSet const& parameters)
        : starts_(parameters.getParameter<std::vector<unsigned int>>("firstValid")),
          byRun_(parameters.getParameter<bool>("iovIsRunNotTime")) {
      std::sort(starts_.begin(), starts_.end());
      findingRecordWithKey(edm::eventsetup::EventSetupRecordKey(parameters.getParameter<std::string>("recordName")));
    }

    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
      edm::ParameterSetDescription description;
      description.add<std::string>("recordName");
      description.add<std::vector<unsigned int>>("firstValid");
      description.add<bool>("iovIsRunNotTime", true);
      descriptions.addDefault(description);
    }

  private:
    void setIntervalFor(edm::eventsetup::EventSetupRecordKey const&,
                        edm::IOVSyncValue const& point,
                        edm::ValidityInterval& interval) override {
      using edm::EventID, edm::IOVSyncValue, edm::Timestamp;
      auto const next =
          std::upper_bound(starts_.begin(), starts_.end(), byRun_ ? point.eventID().run() : point.time().value());
      if (next == starts_.begin())
        return;
      unsigned int const start = *(next - 1);
      interval.setFirst(byRun_ ? IOVSyncValue(EventID(start, 0, 0)) : IOVSyncValue(Timestamp(start)));
      if (next == starts_.end())
        interval.setLast(IOVSyncValue::endOfTime());
      else if (byRun_)
        interval.setLast(
            IOVSyncValue(EventID(*next - 1, EventID::maxLuminosityBlockNumber(), EventID::maxEventNumber())));
      else
        interval.setLast(IOVSyncValue(Timestamp(*next - 1)));
    }

    std::vector<unsigned int> starts_;
    bool byRun_;
  };

}  // namespace

DEFINE_FWK_EVENTSETUP_SOURCE(EmptyESSource);
