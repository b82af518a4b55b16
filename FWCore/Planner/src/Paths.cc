#include "FWCore/Planner/interface/Paths.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "FWCore/Framework/interface/TriggerResults.h"
#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    using Strings = std::vector<std::string>;
    using ByLabel = std::unordered_map<std::string, Module const*>;

    Needs needsOf(Module const& module, std::string const& action, Path const& path) {
      if (action == "ignore" || (action == "run" && !module.is("EDFilter")))
        return Needs::Nothing;
      if (!path.isEndPath)
        return action == "invert" ? Needs::Reject : Needs::Pass;
      edm::LogWarning("FilterOnEndPath") << "The verdict of '" << module.label() << "' is ignored on the EndPath '"
                                         << path.name << "'. Write cms.ignore(...) to say so, or use a Path.";
      return Needs::Nothing;
    }

    template <class StateOf>
    bool holds(bool isNegated, std::vector<unsigned> const& paths, StateOf stateOf) {
      return isNegated ? std::ranges::all_of(paths, [&](unsigned path) { return stateOf(path) == edm::hlt::Fail; })
                       : std::ranges::any_of(paths, [&](unsigned path) { return stateOf(path) == edm::hlt::Pass; });
    }

    Path readPath(edm::ParameterSet const& configuration, ByLabel const& modules) {
      Path path{configuration.getParameter<std::string>("name"), configuration.getParameter<bool>("isEndPath"), {}};
      auto const labels = configuration.getParameter<Strings>("modules");
      auto const actions = configuration.getParameter<Strings>("actions");
      auto& entries = path.entries;
      for (std::size_t i = 0; i < labels.size(); ++i) {
        Module const& module = *modules.at(labels[i]);
        // A legacy module does not say what it reads, so it runs after all that precedes it.
        if (module.type.isLegacy && !entries.empty())
          entries.back().endsSegment = true;
        Needs const needs = needsOf(module, actions[i], path);
        entries.push_back({module.id(), needs, needs != Needs::Nothing});
      }
      for (unsigned const position : configuration.getParameter<std::vector<unsigned>>("waits"))
        entries.at(position).endsSegment = true;
      for (std::size_t i = 1; i < entries.size(); ++i)
        entries[i].segment = entries[i - 1].segment + entries[i - 1].endsSegment;
      return path;
    }
  }  // namespace

  Paths::Paths(std::vector<edm::ParameterSet> const& configurations, Modules const& modules) : places_(modules.size()) {
    ByLabel byLabel;
    for (auto const& module : modules)
      byLabel[module->label()] = module.get();
    for (bool const endPaths : {false, true})
      for (auto const& configuration : configurations)
        if (configuration.getParameter<bool>("isEndPath") == endPaths)
          paths_.push_back(readPath(configuration, byLabel));

    for (unsigned index = 0; index < paths_.size(); ++index) {
      Path const& path = paths_[index];
      if (!path.isEndPath)
        triggerNames_.push_back(path.name);
      for (unsigned position = 0; position < path.entries.size(); ++position) {
        auto& places = places_[path.entries[position].module];
        if (places.empty() || places.back().path != index)
          places.push_back({index, position});
      }
    }
  }

  std::span<Place const> Paths::placesOf(unsigned module) const {
    return module < places_.size() ? std::span(places_[module]) : std::span<Place const>();
  }

  Place const* Paths::placeOf(unsigned module, unsigned path) const {
    auto const places = placesOf(module);
    auto const found = std::ranges::lower_bound(places, path, {}, &Place::path);
    return found != places.end() && found->path == path ? &*found : nullptr;
  }

  Selection::Selection(Module const& output, Paths const& paths) {
    auto const selection = output.parameters.getUntrackedParameterSet("SelectEvents", {});
    if (!selection.exists("SelectEvents"))
      return;
    Strings const& names = paths.triggerNames();
    for (std::string text : selection.getParameter<Strings>("SelectEvents")) {
      edm::Exception error(edm::errors::Configuration);
      error << "SelectEvents of '" << output.label() << "' has '" << text << "'";
      std::erase(text, ' ');
      Clause clause{text.starts_with('!'), {}};
      Strings const parts = split(text.substr(clause.negated ? 1 : 0), ':');
      if (parts.size() > 1 && parts[1] != output.description().processName()) {
        auto const& inputs = output.declared.inputs();
        auto const results = std::ranges::find(inputs, edm::InputTag("TriggerResults", "", parts[1]), &Input::tag);
        if (results == inputs.end() || !results->product)
          throw error << ", but the input has no TriggerResults of a process '" << parts[1] << "'.";
        clauses_.push_back({clause.negated, {}, results->product->record().cell, parts[0], error.message()});
        continue;
      }
      for (unsigned path = 0; path < names.size(); ++path)
        if (matchesWildcard(parts[0], names[path]))
          clause.paths.push_back(path);
      // A lone * in a job with no Paths wants everything.
      if (clause.paths.empty() && text == "*")
        continue;
      if (clause.paths.empty())
        throw error << ", which matches no Path." << didYouMean(parts[0], names);
      clauses_.push_back(std::move(clause));
    }
  }

  std::vector<unsigned> Selection::paths() const {
    std::vector<unsigned> all;
    for (auto const& clause : clauses_)
      all.insert(all.end(), clause.paths.begin(), clause.paths.end());
    return all;
  }

  bool Selection::holdsForEarlier(Clause const& clause, edm::TriggerResults const& results) {
    // Matching every name for every event would cost more than the rest of a skim.
    thread_local std::map<std::pair<edm::ParameterSetID, std::string>, std::vector<unsigned>> matches;
    Strings const& names = results.names().triggerNames();
    auto& paths = matches[{results.parameterSetID(), clause.pattern}];
    if (paths.empty())
      for (unsigned path = 0; path < names.size(); ++path)
        if (matchesWildcard(clause.pattern, names[path]))
          paths.push_back(path);
    if (paths.empty())
      throw edm::Exception(edm::errors::Configuration)
          << clause.text << ", which matches no Path." << didYouMean(clause.pattern, names);
    return holds(clause.negated, paths, [&](unsigned path) { return results.state(path); });
  }

  bool Selection::accepts(ProductStore const& event) const {
    return std::ranges::any_of(clauses_, [&](Clause const& clause) {
      if (clause.cell == 0)
        return holds(clause.negated, clause.paths, [&](unsigned path) { return event.paths[path].state(); });
      auto const* const results = static_cast<edm::TriggerResults const*>(event.cells[clause.cell]);
      return results && holdsForEarlier(clause, *results);
    });
  }

}  // namespace septum::internal
