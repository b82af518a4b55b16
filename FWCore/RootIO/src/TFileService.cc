#include "FWCore/RootIO/interface/TFileService.h"

#include <map>
#include <mutex>

#include "FWCore/Files/interface/JobFiles.h"
#include "FWCore/Files/interface/StagedFile.h"
#include "FWCore/ParameterSet/interface/ConfigurationDescriptions.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/RootIO/src/RescaledHistograms.h"
#include "FWCore/RootIO/src/RootSession.h"
#include "FWCore/ServiceRegistry/interface/ActivityRegistry.h"
#include "FWCore/Utilities/interface/CallContext.h"

using septum::internal::RootMessages;

class TFileService::Output {
public:
  explicit Output(std::string const& fileName) : staged_(fileName), directory_(staged_.directory()) {
    septum::internal::initializeRoot();
    RootMessages const messages;
    file_ = std::make_unique<TFile>(temporaryPath().c_str(), "CREATE");
    if (file_->IsZombie()) {
      throw staged_.error(edm::errors::FileOpenError, messages.explain("it cannot be created"));
    }
    file_->SetName(fileName.c_str());
    // Or a tree of over 100 GB would close this file and go on in one that nobody commits.
    file_->SetBit(TFile::kCancelTTreeChangeRequest);
  }

  TFile& file() const { return *file_; }

  /// A handle that lasts for the job, since helpers take and keep references to one.
  TFileDirectory& keep(TFileDirectory const& handle) {
    TDirectory const* const directory = handle.getBareDirectory();
    std::lock_guard const lock(handlesMutex_);
    return handles_.try_emplace(directory, handle).first->second;
  }

  void finish() {
    RootMessages const messages;
    // Some analyzers write and close the file themselves.
    if (file_->IsOpen()) {
      file_->Write();
      file_->Close();
    }
    // The bit also remembers a basket that failed to be written in the middle of the job.
    bool const hasFailed = file_->TestBit(TFile::kWriteError) || messages.hasError();
    if (!hasFailed && (lastWrite || septum::internal::wasJobCutShort())) {
      append();
    }
    if (hasFailed || messages.hasError()) {
      throw staged_.error(edm::errors::FileWriteError, messages.explain("a write failed; the disk may be full"));
    }
    staged_.commitResult();
  }

  std::function<void(TFile&)> lastWrite;

private:
  std::string temporaryPath() const { return directory_.name() + '/' + staged_.temporaryName(); }

  // It is opened anew, since a module may have closed it.
  void append() const {
    TFile file(temporaryPath().c_str(), "UPDATE");
    bool const isOpen = file.IsOpen();
    if (isOpen && lastWrite) {
      lastWrite(file);
    }
    if (TNamed const mark(septum::internal::incompleteMarkName, "A signal cut the job short");
        isOpen && septum::internal::wasJobCutShort()) {
      file.WriteTObject(&mark);
    }
    file.Close();
    if (!isOpen || file.TestBit(TFile::kWriteError)) {
      throw staged_.error(edm::errors::FileWriteError, "a write failed; the disk may be full");
    }
  }

  septum::internal::StagedFile staged_;
  septum::internal::LiteralPath directory_;
  std::unique_ptr<TFile> file_;
  std::mutex handlesMutex_;
  std::map<TDirectory const*, TFileDirectory> handles_;
};

TFileService::TFileService(edm::ParameterSet const& parameters, edm::ActivityRegistry& registry)
    : output_(std::make_unique<Output>(parameters.getParameter<std::string>("fileName"))) {
  registry.watchJobSuccess([this] { output_->finish(); });
  if (parameters.getUntrackedParameter<bool>("isShard", false)) {
    auto const rescaled = std::make_shared<septum::internal::RescaledHistograms>();
    registry.watchPreEndJob([this, rescaled] { rescaled->beforeEndJob(file()); });
    registry.watchPostEndJob([this, rescaled] { rescaled->afterEndJob(file()); });
  }
}

TFileService::~TFileService() = default;

void TFileService::fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
  edm::ParameterSetDescription description;
  description.add<std::string>("fileName")->setComment("Made or replaced only when the job ends well.");
  description.addUntracked<bool>("closeFileFast", false)->setComment("Accepted; it has no effect.");
  description.addOptionalUntracked<bool>("isShard")->setComment("Set by cmsRun --shard.");
  descriptions.addDefault(description);
}

void TFileService::writeLast(std::function<void(TFile&)> write) { output_->lastWrite = std::move(write); }

TFile& TFileService::file() const { return output_->file(); }

TFileDirectory& TFileService::tFileDirectory() const {
  TFileDirectory const top{&file()};
  auto const* const call = septum::internal::currentCall;
  if (call == nullptr || call->module == nullptr) {
    return output_->keep(top);
  }
  return output_->keep(top.mkdir(call->module->moduleLabel(), call->module->moduleName()));
}
