#pragma once

#include <string>
#include <utility>

#include "FWCore/ServiceRegistry/interface/detail/TransitionContext.h"
#include "FWCore/Utilities/interface/Identifiers.h"
#include "FWCore/Utilities/interface/ModuleDescription.h"

// What the signals of ActivityRegistry pass. A context is valid only during the call that receives it.
namespace edm {

  class ActivityRegistry;

  namespace service {
    class SystemBounds {
    public:
      SystemBounds(unsigned streams, unsigned lumis, unsigned runs, unsigned threads)
          : streams_{streams}, lumis_{lumis}, runs_{runs}, threads_{threads} {}

      unsigned maxNumberOfStreams() const { return streams_; }
      unsigned maxNumberOfConcurrentLuminosityBlocks() const { return lumis_; }
      unsigned maxNumberOfConcurrentRuns() const { return runs_; }
      unsigned maxNumberOfThreads() const { return threads_; }

    private:
      unsigned streams_;
      unsigned lumis_;
      unsigned runs_;
      unsigned threads_;
    };
  }  // namespace service

  class ProcessContext {
  public:
    explicit ProcessContext(std::string processName) : processName_{std::move(processName)} {}

    std::string const& processName() const { return processName_; }

  private:
    std::string processName_;
  };

  class StreamContext : public septum::internal::TransitionContext<septum::internal::StreamTransition> {
  public:
    using Transition = septum::internal::StreamTransition;

    StreamContext(StreamID stream,
                  Transition transition,
                  EventID const& event,
                  RunIndex runIndex,
                  LuminosityBlockIndex lumiIndex,
                  Timestamp timestamp,
                  ProcessContext const* process)
        : TransitionContext{transition, runIndex, lumiIndex, timestamp, process}, stream_{stream}, event_{event} {}

    StreamID const& streamID() const { return stream_; }
    EventID const& eventID() const { return event_; }

  private:
    StreamID stream_;
    EventID event_;
  };

  class GlobalContext : public septum::internal::TransitionContext<septum::internal::GlobalTransition> {
  public:
    using Transition = septum::internal::GlobalTransition;

    GlobalContext(Transition transition,
                  LuminosityBlockID const& lumi,
                  RunIndex runIndex,
                  LuminosityBlockIndex lumiIndex,
                  Timestamp timestamp,
                  ProcessContext const* process)
        : TransitionContext{transition, runIndex, lumiIndex, timestamp, process}, lumi_{lumi} {}

    // For a run, the lumi number is 0.
    LuminosityBlockID const& luminosityBlockID() const { return lumi_; }

  private:
    LuminosityBlockID lumi_;
  };

  class ModuleCallingContext {
  public:
    explicit ModuleCallingContext(ModuleDescription const* module) : module_{module} {}

    ModuleDescription const* moduleDescription() const { return module_; }

  private:
    ModuleDescription const* module_;
  };

  class PathContext {
  public:
    enum class PathType { kPath, kEndPath };

    // Refers to `name`, without copying it.
    PathContext(std::string const& name, StreamContext const* stream, unsigned id, PathType type)
        : name_{&name}, stream_{stream}, id_{id}, type_{type} {}

    std::string const& pathName() const { return *name_; }
    StreamContext const* streamContext() const { return stream_; }
    unsigned pathID() const { return id_; }
    PathType pathType() const { return type_; }
    bool isEndPath() const { return type_ == PathType::kEndPath; }

  private:
    std::string const* name_;
    StreamContext const* stream_;
    unsigned id_;
    PathType type_;
  };

}  // namespace edm
