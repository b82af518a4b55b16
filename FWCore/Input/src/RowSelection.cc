#include "FWCore/Input/src/RowSelection.h"

#include <algorithm>

namespace septum::internal {

  namespace {
    std::size_t endOfLumi(Chunk const& chunk, std::size_t first) {
      auto row = chunk.isOneLumi ? chunk.size : first + 1;
      while (row != chunk.size && chunk.lumis[row] == chunk.lumis[first] && chunk.runs[row] == chunk.runs[first])
        ++row;
      return row;
    }
  }  // namespace

  void selectRows(Chunk& chunk, EventSelection const& selection, bool leavesMarks) {
    auto* const selected = chunk.selected.renew(chunk.size);
    bool const isByEvent = selection.needsEventNumbers();
    std::size_t count = 0;
    for (std::size_t first = 0, end = 0; first != chunk.size; first = end) {
      end = endOfLumi(chunk, first);
      if (leavesMarks)
        chunk.marks.push_back({chunk.runs[first], chunk.lumis[first], chunk.firstEntry + first, count});
      bool const acceptsLumi = selection.acceptsLumi({chunk.runs[first], chunk.lumis[first], 0});
      if (acceptsLumi && isByEvent) {
        for (auto row = first; row != end; ++row) {
          selected[row] = selection.acceptsEvent(chunk.id(row));
          count += selected[row];
        }
      } else {
        std::fill(selected + first, selected + end, acceptsLumi);
        count += acceptsLumi ? end - first : 0;
      }
    }
    chunk.selectedCount = count;
    chunk.selectsAll = count == chunk.size;
  }

}  // namespace septum::internal
