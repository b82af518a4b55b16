// For `septum merge`: merges ROOT files of histograms, trees and other objects, and checks the result.

#include <TFile.h>
#include <TH1.h>
#include <TLeafC.h>
#include <TROOT.h>
#include <TTree.h>
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "FWCore/CommandLine/interface/Tool.h"
#include "FWCore/RootIO/bin/DirectoryMerge.h"
#include "FWCore/RootIO/bin/EventInputs.h"
#include "FWCore/RootIO/src/OriginTree.h"
#include "FWCore/RootIO/src/RescaledHistograms.h"
#include "FWCore/RootIO/src/RootSession.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal::merging {

  namespace {
    /// python/septum/_cluster/joining.py knows these.
    enum Status { merged = 0, refused = 1, holdsEvents = 3 };

    constexpr char const* usage = R"(usage: septumMergeRoot OUTPUT LIST [--add NAME | --same NAME]...
LIST holds the inputs' paths, each ended by a NUL byte. Use it through `septum merge`.
)";

    class OpenedFile {
    public:
      explicit OpenedFile(std::string const& path) : path_(path) {
        RootMessages const messages;
        file_ = std::make_unique<TFile>(path_.name().c_str());
        if (file_->IsZombie() || file_->TestBit(TFile::kRecovered) || messages.hasError())
          throw std::runtime_error(messages.explain("'" + path + "' is damaged, was not closed, or is no ROOT file"));
      }

      TFile& operator*() const { return *file_; }
      TFile* operator->() const { return file_.get(); }

    private:
      LiteralPath path_;
      std::unique_ptr<TFile> file_;
    };

    Status leaveToJob(std::vector<std::string> const& inputs, MergeState& state) {
      constexpr std::size_t mostListed = 10;
      state.refusals.clear();
      for (auto const& input : inputs)
        if (!isParquet(input))
          if (auto const lost = objectsBesideEvents(*OpenedFile(input)); !lost.empty())
            state.refusals.push_back("'" + input + "' holds " + join(lost, ", ", mostListed) +
                                     ", which an event file would lose. Merge such files apart from event files " +
                                     "and Parquet files, into a ROOT file.");
      return state.refusals.empty() ? holdsEvents : refused;
    }

    /// ROOT joins RNTuples only with their like, but a job gives the union of any tables of events.
    bool needJobForUnion(std::vector<std::string> const& inputs) {
      bool hasNTuple = false;
      for (auto const& input : inputs) {
        OpenedFile const part(input);
        TKey const* const events = part->GetKey("Events");
        if (!events || !objectsBesideEvents(*part).empty())
          return false;
        hasNTuple |= std::string_view(events->GetClassName()) == "ROOT::RNTuple";
      }
      return hasNTuple;
    }

    std::unique_ptr<TFile> createOutput(std::filesystem::path const& path, int compression) {
      RootMessages const messages;
      // It stays open, since ROOT finds the file again by its name.
      static LiteralPath const directory(path.parent_path());
      std::string const name = directory.name() + '/' + path.filename().string();
      auto file = std::make_unique<TFile>(name.c_str(), "CREATE", "", compression);
      if (file->IsZombie())
        throw std::runtime_error(messages.explain("it cannot be created"));
      return file;
    }

    void closeOutput(TFile& file) {
      RootMessages const messages;
      file.Close();
      if (file.TestBit(TFile::kWriteError) || messages.hasError())
        throw std::runtime_error(messages.explain("a write failed; the disk may be full"));
    }

    /// For `septum merge`, which compares them as it does those of JSON files: tabs lead the input's position, the data
    /// set and the line.
    void noteOrigins(TFile& part, std::size_t position, MergeState& state) {
      for (auto* key : TRangeDynCast<TKey>(part.GetListOfKeys())) {
        auto* const folder = std::string_view(key->GetClassName()).starts_with("TDirectory")
                                 ? part.GetDirectory(key->GetName())
                                 : nullptr;
        std::unique_ptr<TTree> const tree(folder ? folder->Get<TTree>(originTreeName) : nullptr);
        auto const* const leaf = tree ? dynamic_cast<TLeafC*>(tree->GetLeaf(originBranchName)) : nullptr;
        for (Long64_t entry = 0; leaf && entry != tree->GetEntries(); ++entry) {
          if (tree->GetEntry(entry) <= 0)
            throw std::runtime_error("'" + state.input + "' is damaged, in the folder '" + key->GetName() + "'");
          state.notes.push_back('\t' + std::to_string(position) + '\t' + key->GetName() + '\t' +
                                leaf->GetValueString());
        }
      }
    }

    Status mergeFiles(std::string const& output, std::vector<std::string> const& inputs, MergeState& state) {
      if (output.ends_with(".parquet") || std::ranges::any_of(inputs, isParquet))
        return leaveToJob(inputs, state);
      std::unique_ptr<TFile> target;
      std::optional<DirectoryMerge> top;
      for (std::size_t position = 0; auto const& input : inputs) {
        OpenedFile const part(state.input = input);
        if (isEventFile(*part))
          return leaveToJob(inputs, state);
        if (part->GetKey(incompleteMarkName))
          throw std::runtime_error("'" + input + "' is incomplete: its job was cut short. Run that job again");
        if (!top)
          top.emplace(*(target = createOutput(output, part->GetCompressionSettings())), "", state);
        state.rescaled.merge(RescaledHistograms::listedIn(*part));
        top->add(*part);
        noteOrigins(*part, position++, state);
      }
      if (!top)
        throw std::runtime_error("there is no input");
      for (auto const& input : inputs)
        if (state.hasTrees && state.refusals.empty())
          top->appendTrees(*OpenedFile(state.input = input));
      state.input.clear();
      top->write();
      closeOutput(*target);
      if (!state.refusals.empty() && needJobForUnion(inputs))
        return leaveToJob(inputs, state);
      if (state.refusals.empty())
        state.refusals = state.choices.unmatched();
      if (state.refusals.empty())
        top->check(*OpenedFile(output));
      return state.refusals.empty() ? merged : refused;
    }

    std::vector<std::string> readNames(std::string const& list) {
      std::ifstream file(list);
      std::vector<std::string> names;
      for (std::string name; std::getline(file, name, '\0');)
        names.push_back(name);
      return names;
    }

    void allowManyOpenFiles() {
      if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
      }
    }

    /// Notes go to the standard output, and refusals to the standard error: one a line.
    Status run(std::vector<std::string> const& words, MergeState& state) {
      if (words.size() != 2)
        throw UsageError{"name the output and one list"};
      allowManyOpenFiles();
      initializeRoot();
      gROOT->SetBatch();
      TH1::AddDirectory(false);
      // Outside the steps that look for errors, it keeps ROOT's warnings of missing dictionaries quiet.
      RootMessages const messages;
      Status status = refused;
      try {
        status = mergeFiles(std::filesystem::absolute(words[0]), readNames(words[1]), state);
      } catch (std::exception const& failure) {
        state.refusals.emplace_back(failure.what());
      }
      for (auto const& line : status == merged ? state.notes : state.refusals)
        (status == merged ? std::cout : std::cerr) << line << '\n';
      return status;
    }
  }  // namespace

}  // namespace septum::internal::merging

int main(int argc, char** argv) {
  using namespace septum::internal;
  using namespace merging;
  std::vector<std::string> added, same;
  po::options_description options;
  options.add_options()("add", po::value(&added), "objects that are sums")("same", po::value(&same),
                                                                           "objects that are equal in all inputs");
  Status status = merged;
  int const failure = runTool(argc, argv, usage, options, [&](auto const& words) {
    MergeState state;
    for (auto const& name : added)
      state.choices.add(Choice::Add, name);
    for (auto const& name : same)
      state.choices.add(Choice::Same, name);
    status = run(words, state);
  });
  return failure != 0 ? failure : status;
}
