#include <atomic>
#include <iostream>
#include <stdexcept>
#include <string>

#include "FWCore/ServiceRegistry/interface/Service.h"
#include "FWCore/ServiceRegistry/interface/ServiceMaker.h"
#include "FWCore/ServiceRegistry/test/Tickets.h"

namespace {

  using septumtest::Tickets;
  using namespace edm::serviceregistry;

  struct FirstBase {
    virtual ~FirstBase() = default;
  };

  // Its interface is not at the start of the object.
  class TicketCounter final : public FirstBase, public Tickets {
  public:
    explicit TicketCounter(edm::ParameterSet const& config) : next_{config.getUntrackedParameter<int>("first")} {}
    ~TicketCounter() override { std::cout << "TicketCounter destroyed at " << next_ << '\n'; }

    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
      edm::ParameterSetDescription description;
      description.addUntracked("first", 100);
      descriptions.addDefault(description);
    }

    int take() override { return next_++; }

  private:
    std::atomic<int> next_;
  };

  struct SameTicket final : Tickets {
    int take() override { return 7; }
  };

  // Takes a ticket when constructed and when destroyed, and prints the job's signals.
  template <char Name>
  class Client {
  public:
    Client(edm::ParameterSet const& config, edm::ActivityRegistry& registry) {
      if (config.getUntrackedParameter("needsOther", false)) {
        *edm::Service<Client<Name == 'A' ? 'B' : 'A'>>{};
      }
      if (config.getUntrackedParameter("fails", false)) {
        throw std::runtime_error{"no way"};
      }
      say("took " + std::to_string(tickets_->take()));
      registry.watchPreEndJob([this] { say("before endJob"); });
      registry.watchPostEndJob(this, &Client::afterEndJob);
    }
    ~Client() { say("destroyed with " + std::to_string(tickets_->take())); }

  private:
    void say(std::string const& text) const { std::cout << Name << ' ' << text << '\n'; }
    void afterEndJob() const { say("after endJob"); }

    edm::Service<Tickets> tickets_;
  };

  using ClientA = Client<'A'>;
  using ClientB = Client<'B'>;

}  // namespace

DEFINE_FWK_SERVICE_MAKER(TicketCounter, ParameterSetMaker<Tickets, TicketCounter>);
DEFINE_FWK_SERVICE_MAKER(SameTicket, NoArgsMaker<Tickets, SameTicket>);
DEFINE_FWK_SERVICE(ClientA);
DEFINE_FWK_SERVICE(ClientB);
