#include "FWCore/EventFormat/interface/RealDataMarks.h"

#include <algorithm>
#include <utility>

#include "FWCore/EventFormat/interface/Format.h"

namespace septum::internal {

  namespace {
    Leaves realDataLeaves() { return {{"events", {Number::UInt64}}, {"isRealData", {Number::Bool}}}; }
  }  // namespace

  RealDataMarks::RealDataMarks(InputFile const& file) {
    auto const table = file.sibling(realDataTable);
    if (!table)
      return;
    Rows const rows = readWhole(*table, realDataLeaves());
    for (std::size_t row = 0; row != table->entries(); ++row)
      add(rows[0].value<std::uint64_t>(row), rows[1].value<bool>(row));
    if (!empty() && stretches_.back().end != file.entries())
      stretches_.clear();
  }

  void RealDataMarks::add(Column const& areReal) {
    for (bool const *first = areReal.numbers<bool>(), *const end = first + areReal.entries(); first != end;) {
      bool const* const other = std::find(first, end, !*first);
      add(other - first, *first);
      first = other;
    }
  }

  void RealDataMarks::add(std::uint64_t events, bool areReal) {
    if (empty() || stretches_.back().isReal != areReal)
      stretches_.push_back({empty() ? 0 : stretches_.back().end, areReal});
    stretches_.back().end += events;
  }

  SideTable RealDataMarks::toTable() const {
    Rows rows = emptyRows(realDataLeaves());
    for (std::uint64_t begin = 0; auto const& [end, areReal] : stretches_) {
      appendNumber(rows[0], end - std::exchange(begin, end));
      appendNumber(rows[1], areReal);
    }
    return {realDataTable, realDataLeaves(), std::move(rows)};
  }

  RealDataMarks::Alike const& RealDataMarks::at(std::uint64_t entry) const {
    return *std::ranges::upper_bound(stretches_, entry, {}, &Alike::end);
  }

}  // namespace septum::internal
