#pragma once

// What a module can list in its base class, as in `edm::global::EDProducer<edm::StreamCache<Buffers>>`.
namespace edm {

  template <class C>
  struct GlobalCache {};
  template <class C>
  struct StreamCache {};
  template <class C>
  struct RunCache {};
  template <class C>
  struct LuminosityBlockCache {};
  template <class C>
  struct RunSummaryCache {};
  template <class C>
  struct LuminosityBlockSummaryCache {};

  struct BeginRunProducer {};
  struct EndRunProducer {};
  struct BeginLuminosityBlockProducer {};
  struct EndLuminosityBlockProducer {};

  struct ExternalWork {};
  struct Accumulator {};

  namespace one {
    struct SharedResources {};
    struct WatchRuns {};
    struct WatchLuminosityBlocks {};
  }  // namespace one

  namespace stream {
    struct WatchRuns {};
    struct WatchLuminosityBlocks {};
  }  // namespace stream

  // Not supported. They are declared so that the compiler can say so.
  struct Transformer {};
  struct WatchProcessBlock {};
  struct WatchInputFiles {};
  struct BeginProcessBlockProducer {};
  struct EndProcessBlockProducer {};
  template <class C>
  struct ProcessBlockCache {};
  template <class... C>
  struct InputProcessBlockCache {};

}  // namespace edm
