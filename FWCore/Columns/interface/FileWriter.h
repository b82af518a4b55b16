#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "FWCore/Columns/interface/Rows.h"

// What a file format supplies. Writers report failure by any std::exception, giving only the cause.
namespace septum::internal {

  struct Compression {
    /// ZSTD, ZLIB, LZ4 or LZMA.
    std::string algorithm;
    /// From 0, for none, to 9.
    int level = 0;
  };

  /// Consecutive events on their way into a file.
  class Cluster {
  public:
    virtual ~Cluster() = default;

    virtual std::size_t parts() const = 0;
    /// Any threads may compress different parts, of this and other clusters, at once.
    virtual void compress(std::size_t part) = 0;
    /// Once all its parts are compressed. Clusters are written one at a time, in order.
    virtual void write() = 0;

    /// All of it, on this thread.
    void compressAndWrite() {
      for (std::size_t part = 0; part != parts(); ++part)
        compress(part);
      write();
    }
  };

  /// A small table beside the events.
  struct SideTable {
    std::string name;
    Leaves leaves;
    Rows rows;
  };

  /// If it is destroyed without having been closed, what it leaves is of no use.
  class ClusterWriter {
  public:
    virtual ~ClusterWriter() = default;

    /// It may be called while other clusters are compressed or written. The rows outlive the cluster.
    virtual std::unique_ptr<Cluster> prepare(Rows const& events) = 0;
  };

  class FileWriter : public ClusterWriter {
  public:
    virtual void close(std::vector<SideTable> const& tables) = 0;
  };

  /// The maker of a plugin in `fileWriterCategory`.
  struct OutputFormat {
    /// `name` is plain, and no file has it yet.
    std::unique_ptr<FileWriter> (*create)(std::string const& directory,
                                          std::string const& name,
                                          Leaves const& events,
                                          Compression const& compression);
  };

  inline constexpr char const* fileWriterCategory = "File Writer";

}  // namespace septum::internal
