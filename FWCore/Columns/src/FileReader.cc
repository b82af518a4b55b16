#include "FWCore/Columns/interface/FileReader.h"

#include <algorithm>
#include <stdexcept>

namespace septum::internal {

  void BlockReader::read(std::uint64_t first, std::size_t count, Column& target) {
    for (auto const end = first + count; first != end;) {
      if (first < start_ || first >= end_) {
        end_ = 0;
        block_.clear();
        start_ = readBlock(first, block_);
        end_ = start_ + block_.entries();
        if (first < start_ || first >= end_)
          throw std::runtime_error("the column ends early");
      }
      auto const taken = std::min(end, end_) - first;
      target.append(block_, first - start_, taken);
      first += taken;
    }
  }

}  // namespace septum::internal
