#pragma once

#include "FWCore/Utilities/interface/Identifiers.h"

namespace edm {
  class ProcessContext;
}

namespace septum::internal {

  // What stream and global contexts share.
  template <class Transition>
  class TransitionContext {
  public:
    TransitionContext(Transition transition,
                      edm::RunIndex runIndex,
                      edm::LuminosityBlockIndex lumiIndex,
                      edm::Timestamp timestamp,
                      edm::ProcessContext const* process)
        : transition_{transition},
          runIndex_{runIndex},
          lumiIndex_{lumiIndex},
          timestamp_{timestamp},
          process_{process} {}

    Transition transition() const { return transition_; }
    edm::RunIndex const& runIndex() const { return runIndex_; }
    edm::LuminosityBlockIndex const& luminosityBlockIndex() const { return lumiIndex_; }
    edm::Timestamp const& timestamp() const { return timestamp_; }
    edm::ProcessContext const* processContext() const { return process_; }

  private:
    Transition transition_;
    edm::RunIndex runIndex_;
    edm::LuminosityBlockIndex lumiIndex_;
    edm::Timestamp timestamp_;
    edm::ProcessContext const* process_;
  };

  enum class StreamTransition {
    kBeginStream,
    kBeginRun,
    kBeginLuminosityBlock,
    kEvent,
    kEndLuminosityBlock,
    kEndRun,
    kEndStream,
    kInvalid
  };

  enum class GlobalTransition { kBeginJob, kBeginRun, kBeginLuminosityBlock, kEndLuminosityBlock, kEndRun, kEndJob };

}  // namespace septum::internal
