#pragma once

namespace edm {

  /// When a product is put, or EventSetup data is read.
  enum class Transition : unsigned char { Event, BeginLuminosityBlock, EndLuminosityBlock, BeginRun, EndRun };

  /// Where a product lives.
  enum BranchType : unsigned char { InEvent, InLumi, InRun, NumBranchTypes };

}  // namespace edm
