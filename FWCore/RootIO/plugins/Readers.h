#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "FWCore/Columns/interface/FileReader.h"
#include "FWCore/RootIO/src/RootSession.h"

class TFile;
class TKey;

namespace septum::internal {

  using Bytes = std::span<std::byte const>;

  /// An open ROOT file that is neither truncated nor left unclosed by its writer. ROOT tells where the pages and
  /// baskets lie; they are fetched through this class, because ROOT's own readers serve one thread at a time.
  class RootFile {
  public:
    explicit RootFile(std::string const& path);
    RootFile(RootFile const&) = delete;
    RootFile& operator=(RootFile const&) = delete;
    ~RootFile();

    TFile& get() const { return *file_; }
    std::string const& path() const { return name_; }

    /// For any thread. The result lasts until that thread's next call.
    Bytes read(std::uint64_t position, std::size_t size);

    /// Held while a column's reader uses one of ROOT's objects.
    std::mutex mutex;

  private:
    void readLocal(std::uint64_t position, std::span<std::byte> target) const;

    std::string name_;
    std::optional<LiteralPath> path_;  // none for a URL
    std::unique_ptr<TFile> file_;
  };

  /// Fills `target` from ROOT's compressed blocks or, if `stored` is as large, with a copy.
  void decompress(Bytes stored, std::span<std::byte> target);
  /// Fills `target` from the start of compressed blocks. False if that is not possible for their algorithm.
  bool decompressStart(Bytes stored, std::span<std::byte> target);

  std::unique_ptr<FileReader> readTree(std::shared_ptr<RootFile> file, std::string const& name);
  std::unique_ptr<FileReader> readNTuple(std::shared_ptr<RootFile> file, std::string const& name);
  /// As FileReader::openSibling, for the TTree or RNTuple `own`.
  std::unique_ptr<FileReader> readSibling(std::shared_ptr<RootFile> const& file,
                                          std::string const& own,
                                          std::string const& name);

  /// As FileFormat::count.
  std::optional<std::uint64_t> countTree(RootFile& file, TKey& key);
  std::optional<std::uint64_t> countNTuple(RootFile& file, TKey& key);

  /// The number that TTree or RNTuple means by a type name, if any.
  std::optional<Number> numberNamed(std::string_view typeName);

}  // namespace septum::internal
