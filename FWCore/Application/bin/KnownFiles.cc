#include "FWCore/Application/bin/KnownFiles.h"

#include <algorithm>
#include <cstdlib>

#include "FWCore/Files/interface/FilePattern.h"
#include "FWCore/PythonParameterSet/interface/LoadConfiguration.h"
#include "FWCore/Utilities/interface/FileClaim.h"

namespace septum::internal {

  namespace {
    using FilePaths = std::vector<std::string>;

    FilePaths filesOfConfiguration() try {
      return callPython("FWCore.ParameterSet._reads", "encoded", {}).getParameter<FilePaths>("files");
    } catch (cms::Exception const&) {
      return {};  // Python does not work, as loading the configuration has said
    }

    void addFilesOfSource(edm::ParameterSet const& source, FilePaths& paths) {
      if (!source.existsAs<FilePaths>("fileNames", false))
        return;
      for (auto const& name : source.getUntrackedParameter<FilePaths>("fileNames"))
        std::ranges::move(pathsMatching(withoutFileScheme(name)), std::back_inserter(paths));
    }

    /// They are appended to and may be shared, so their claims do not last.
    void checkCallLogs() {
      for (char const* const variable : {"SEPTUM_LOG_TRACE_PATH", "SEPTUM_LOG_BENCH_PATH"})
        if (char const* const path = std::getenv(variable))
          FileClaim const claim(path, FileClaim::Use::Output);
    }
  }  // namespace

  edm::ParameterSet loadClaimingInputs(std::function<edm::ParameterSet()> const& load) {
    edm::ParameterSet job;
    try {
      job = load();
    } catch (...) {
      claimInputs(filesOfConfiguration());
      throw;
    }
    FilePaths paths = filesOfConfiguration();
    addFilesOfSource(job.getParameterSet("source"), paths);
    claimInputs(paths);
    checkCallLogs();
    return job;
  }

}  // namespace septum::internal
