#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "FWCore/Framework/interface/detail/Input.h"
#include "FWCore/Framework/interface/detail/ProductStore.h"
#include "FWCore/Utilities/interface/ModuleDescription.h"

namespace septum::internal {

  class KeepRules;

  /// The rows that some events have in a table, where they lie side by side.
  struct TableStretch {
    void const* const* columns;
    /// The first row of each event, and then the end of the last.
    std::uint32_t const* offsets;
    unsigned events;
  };

  /// Consecutive events, as the source holds them. They stay as they are for as long as it lives.
  class EventBlock : public EventNumbers {
  public:
    virtual unsigned size() const = 0;
    virtual void identify(EventIdentity& identity, unsigned position) const = 0;

    /// Gives an empty store the identity and products of the event at this position, apart from the late ones.
    virtual void bind(ProductStore& event, unsigned position) const = 0;
    virtual void bindLateProducts(ProductStore& event) const = 0;
    /// Destroys what those two have put, also if they have thrown.
    virtual void unbind(ProductStore& event, bool hasLateProducts) const = 0;

    /// Answers a legacy module's undeclared request, if a column does.
    virtual void fetchColumn(Input& request, ProductStore& event) const = 0;

    /// Adds where some events' rows of a table lie. False if one of them lacks it.
    virtual bool findTable(unsigned cell, unsigned first, unsigned count, std::vector<TableStretch>& found) const = 0;
  };

  struct EventRange {
    std::shared_ptr<EventBlock const> block;
    unsigned first = 0, count = 0;
  };

  /// The events that a job, or one shard of it, has processed. They are counted after any selection and `skipEvents`.
  struct ProcessedEvents {
    std::uint64_t first = 0, count = 0;
    /// False if another shard goes on after them.
    bool endJob = false;
    /// How many all shards process together.
    std::uint64_t countInJob = count;
  };

  /// A second base class for a source that hands out many events at once. Its `readEvent` is never called, and its
  /// `nextEvent` may leave out the event's number.
  class RangeSource {
  public:
    enum class Within { Run, Lumi };

    /// Adds the event that `nextEvent` has just given to the range, and as many after it as are at hand, up to `most`.
    /// `identity` becomes that of the last. Returns how many it has added: none if they cannot continue the range.
    virtual unsigned extend(EventRange& range, std::size_t most, Within within, edm::EventAuxiliary& identity) = 0;

    /// True if its blocks tell each event when its lumi began. Otherwise a range ends where that time changes.
    virtual bool bindsLumiBeginTimes() const { return false; }

    /// Called once the job has read its last event.
    virtual void noteProcessed(ProcessedEvents const& events) = 0;

  protected:
    ~RangeSource() = default;
  };

  /// What the job's modules may want of its input, as far as that is known before any product has been looked up.
  struct InputDemand {
    std::vector<KeepRules const*> outputCommands;
    /// The labels of the job's own modules and aliases.
    std::set<std::string> ownLabels;
    /// Those that this process cannot answer.
    std::vector<Input> earlierInputs;
    /// Whether a module other than an output takes products that it has not named.
    bool takesUnnamed = false;
    /// Negative for no limit.
    long long maxEvents = -1;
  };

  /// Such a source that could make far more products than a job wants: the columns of a file.
  class ColumnSource : public RangeSource {
  public:
    /// Comes first. The source decides by it whether to look at all its files, or only at the first.
    virtual void prepareFor(InputDemand demand) = 0;

    /// Each column in its own type, for modules that choose among all products. This declares none of them.
    virtual std::vector<ProductRecord> offerColumns() = 0;

    /// Takes the place of `productWanted`, and is called for every such input.
    virtual void columnWanted(Input& input, edm::ModuleDescription const& consumer) = 0;

    /// Once the job is planned: the products in these cells may be left to `bindLateProducts`.
    virtual void allowLateProducts(std::set<unsigned> const& cells) = 0;

  protected:
    ~ColumnSource() = default;
  };

}  // namespace septum::internal
