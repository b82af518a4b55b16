#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "FWCore/Input/src/FileReader.h"
#include "FWCore/RootIO/src/RootSession.h"

class TFile;

namespace septum::internal {

  /// An open ROOT file that is neither truncated nor left unclosed by its writer.
  class RootFile {
  public:
    explicit RootFile(std::string const& path);
    RootFile(RootFile const&) = delete;
    RootFile& operator=(RootFile const&) = delete;
    ~RootFile();

    TFile& get() const { return *file_; }

  private:
    LiteralPath path_;
    std::unique_ptr<TFile> file_;
  };

  std::unique_ptr<FileReader> readTree(std::unique_ptr<RootFile> file, std::string const& name);
  std::unique_ptr<FileReader> readNTuple(std::unique_ptr<RootFile> file, std::string const& name);

  /// The number that TTree or RNTuple means by a type name, if any.
  std::optional<Number> numberNamed(std::string_view typeName);

}  // namespace septum::internal
