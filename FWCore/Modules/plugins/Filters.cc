#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/Modules.h"

namespace {

  void requireRemainder(long long remainder, long long divisor, char const* remainderName, char const* divisorName) {
    if (divisor < 1 || remainder < 0 || remainder >= divisor)
      throw edm::Exception(edm::errors::Configuration)
          << divisorName << " (" << divisor << ") must be positive, and " << remainderName << " (" << remainder
          << ") at least 0 and less than it.";
  }

  /// Passes one in `prescaleFactor` of the events that reach it, counting from 1.
  class Prescaler : public edm::global::EDFilter<> {
  public:
    explicit Prescaler(edm::ParameterSet const& parameters)
        : factor_(parameters.getParameter<int>("prescaleFactor")),
          offset_(parameters.getParameter<int>("prescaleOffset")) {
      requireRemainder(offset_, factor_, "prescaleOffset", "prescaleFactor");
    }

    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
      edm::ParameterSetDescription description;
      description.add<int>("prescaleFactor", 1);
      description.add<int>("prescaleOffset", 0);
      descriptions.add("preScaler", description);
    }

  private:
    bool filter(edm::StreamID, edm::Event&, edm::EventSetup const&) const override {
      return ++seen_ % factor_ == offset_;
    }

    long long factor_, offset_;
    mutable std::atomic<long long> seen_ = 0;
  };

  /// Passes the events whose number leaves the remainder `offset`.
  class ModuloEventIDFilter : public edm::global::EDFilter<> {
  public:
    explicit ModuloEventIDFilter(edm::ParameterSet const& parameters)
        : modulo_(parameters.getParameter<unsigned int>("modulo")),
          offset_(parameters.getParameter<unsigned int>("offset")) {
      requireRemainder(offset_, modulo_, "offset", "modulo");
    }

    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
      edm::ParameterSetDescription description;
      description.add<unsigned int>("modulo");
      description.add<unsigned int>("offset");
      descriptions.add("moduloEventIDFilter", description);
    }

  private:
    bool filter(edm::StreamID, edm::Event& event, edm::EventSetup const&) const override {
      return event.id().event() % modulo_ == offset_;
    }

    unsigned int modulo_, offset_;
  };

}  // namespace

DEFINE_FWK_MODULE(Prescaler);
DEFINE_FWK_MODULE(ModuloEventIDFilter);
