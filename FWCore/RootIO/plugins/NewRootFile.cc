#include "FWCore/RootIO/plugins/NewRootFile.h"

#include <TFile.h>

#include <ROOT/RError.hxx>
#include <map>
#include <stdexcept>

namespace septum::internal {

  namespace {
    constexpr char const* writeFailure = "a write failed; the disk may be full";

    int settingsOf(Compression const& compression) {
      using Algorithm = ROOT::RCompressionSetting::EAlgorithm;
      std::map<std::string, Algorithm::EValues> const algorithms{
          {"ZSTD", Algorithm::kZSTD}, {"ZLIB", Algorithm::kZLIB}, {"LZ4", Algorithm::kLZ4}, {"LZMA", Algorithm::kLZMA}};
      return compression.level == 0
                 ? 0
                 : ROOT::CompressionSettings(algorithms.at(compression.algorithm), compression.level);
    }
  }  // namespace

  void explained(std::function<void()> const& action) {
    RootMessages const messages;
    std::string failure;
    try {
      action();
    } catch (ROOT::RException const& error) {
      failure = causeOf(error);
    }
    if (messages.hasError())
      throw std::runtime_error(messages.explain(writeFailure));
    if (!failure.empty())
      throw std::runtime_error(failure);
  }

  NewRootFile::NewRootFile(std::string const& directory, std::string const& name, Compression const& compression)
      : directory_(directory) {
    initializeRoot();
    explained([&] {
      // Users' new histograms go to the current directory, which must not become this file.
      TDirectory::TContext const keepCurrentDirectory;
      file_ = std::make_unique<TFile>((directory_.name() + '/' + name).c_str(), "CREATE", "", settingsOf(compression));
    });
    if (file_->IsZombie())
      throw std::runtime_error("it cannot be created");
  }

  NewRootFile::~NewRootFile() {
    RootMessages const quiet;
    file_.reset();
  }

  void NewRootFile::write(std::function<void()> const& action) const {
    explained(action);
    if (file_->TestBit(TFile::kWriteError))
      throw std::runtime_error(writeFailure);
  }

  void NewRootFile::close() {
    write([this] { file_->Close(); });
  }

}  // namespace septum::internal
