#pragma once

#include <functional>
#include <memory>
#include <string>

#include "FWCore/Columns/interface/FileWriter.h"
#include "FWCore/RootIO/src/RootSession.h"

class TFile;

namespace septum::internal {

  /// Gives a failure the cause that ROOT has printed, or else its own without ROOT's list of functions.
  void explained(std::function<void()> const& action);

  /// A ROOT file that is being written. If it is destroyed without `close`, it is given up without a word.
  class NewRootFile {
  public:
    NewRootFile(std::string const& directory, std::string const& name, Compression const& compression);
    NewRootFile(NewRootFile const&) = delete;
    NewRootFile& operator=(NewRootFile const&) = delete;
    ~NewRootFile();

    TFile& get() const { return *file_; }

    /// As `explained`, and throws too if a write has failed.
    void write(std::function<void()> const& action) const;
    void close();

  private:
    LiteralPath directory_;
    std::unique_ptr<TFile> file_;
  };

}  // namespace septum::internal
