#include "FWCore/Output/plugins/NanoAODCounters.h"

#include "FWCore/Output/plugins/NanoAODNames.h"

namespace septum::internal {

  namespace {
    std::string firstPartOf(std::string const& name) { return name.substr(0, name.find('_', 1)); }
  }  // namespace

  void NanoAODCounters::addColumn(std::string const& name, ColumnType type, ColumnNotes const& notes) {
    std::string const branch = branchNameFor(name);
    if (type.depth == 0 && isInteger(type.element))
      integers_.emplace(branch, Branch{branch, notes.title, type.element, 0});
    if (!notes.counter.empty())
      stated_[firstPartOf(branch)].insert(branchNameFor(notes.counter));
  }

  std::string NanoAODCounters::find(std::string const& collection) const {
    std::string counter = 'n' + collection;
    if (integers_.contains(counter) || made_.contains(counter))
      return counter;
    auto const stated = stated_.find(collection);
    return stated != stated_.end() && stated->second.size() == 1 ? *stated->second.begin() : "";
  }

  std::string NanoAODCounters::ofCollection(std::string const& name) {
    std::string const known = find(name);
    return known.empty() ? *made_.insert('n' + name).first : known;
  }

  std::string NanoAODCounters::ofList(std::string const& name, bool mayFound) {
    for (std::size_t end = name.size(); end != 0 && end != std::string::npos; end = name.rfind('_', end - 1))
      if (std::string counter = find(name.substr(0, end)); !counter.empty())
        return counter;
    return ofCollection(mayFound ? firstPartOf(name) : name);
  }

  Branch NanoAODCounters::branchOf(std::string const& counter, std::size_t leaf) const {
    Branch branch{.name = counter, .title = {}, .type = Number::Int32, .leaf = leaf, .isCounter = true};
    if (auto const input = integers_.find(counter); input != integers_.end()) {
      branch.title = input->second.title;
      // RDataFrame reads no counter of another size.
      if (input->second.type == Number::UInt32)
        branch.type = Number::UInt32;
    }
    return branch;
  }

}  // namespace septum::internal
