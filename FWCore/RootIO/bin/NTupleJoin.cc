#include "FWCore/RootIO/bin/NTupleJoin.h"

#include <TFile.h>
#include <ROOT/RNTuple.hxx>
#include <ROOT/RNTupleMerger.hxx>
#include <ROOT/RNTupleModel.hxx>
#include <ROOT/RPageStorageFile.hxx>

#include "FWCore/RootIO/bin/Refusal.h"

namespace septum::internal::merging {

  namespace {
    std::unique_ptr<ROOT::Internal::RPageSource> openNTuple(TKey& key) {
      std::unique_ptr<ROOT::RNTuple> const anchor(key.ReadObject<ROOT::RNTuple>());
      if (!anchor)
        throw Refusal("it cannot be read");
      auto source = ROOT::Internal::RPageSourceFile::CreateFromAnchor(*anchor);
      source->Attach(ROOT::Internal::RNTupleSerializer::EDescriptorDeserializeMode::kForWriting);
      return source;
    }
  }  // namespace

  void NTupleJoin::add(TKey& part) {
    parts_.push_back(openNTuple(part));
    entries_ += parts_.back()->GetNEntries();
  }

  void NTupleJoin::write(TDirectory& target, std::string const& name) {
    namespace Merging = ROOT::Experimental::Internal;
    ROOT::RNTupleWriteOptions writing;
    writing.SetCompression(target.GetFile()->GetCompressionSettings());
    // That needs checksums, which not every writer gives its pages.
    writing.SetEnableSamePageMerging(false);
    Merging::RNTupleMergeOptions options;
    options.fMergingMode = Merging::ENTupleMergingMode::kStrict;
    std::vector<ROOT::Internal::RPageSource*> sources;
    for (auto const& part : parts_)
      sources.push_back(part.get());
    Merging::RNTupleMerger merger(std::make_unique<ROOT::Internal::RPageSinkFile>(name, target, writing));
    if (auto result = merger.Merge(sources, options); !result) {
      std::string const report = result.GetError()->GetReport();
      throw Refusal("its parts need the same fields (ROOT: " + report.substr(0, report.find("\nAt:")) + ')');
    }
  }

  void NTupleJoin::check(TKey& written) const {
    if (auto const found = openNTuple(written)->GetNEntries(); found != entries_)
      throw Refusal("it would have " + std::to_string(found) + " entries, where the parts have " +
                    std::to_string(entries_));
  }

}  // namespace septum::internal::merging
