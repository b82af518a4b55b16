#include "FWCore/RootIO/src/NTupleInternals.h"

#include <TFile.h>

#include <ROOT/RColumnElementBase.hxx>
#include <ROOT/RNTuple.hxx>
#include <ROOT/RNTupleMerger.hxx>
#include <ROOT/RNTupleModel.hxx>
#include <ROOT/RNTupleSerialize.hxx>
#include <ROOT/RPageStorageFile.hxx>
#include <algorithm>

#include "FWCore/RootIO/src/RootSession.h"

namespace septum::internal::ntuple {

  namespace {
    using ROOT::Internal::RColumnElementBase;
    using ROOT::Internal::RPageSink;
    using ROOT::Internal::RPageSinkFile;
    using ROOT::Internal::RPageSource;
    using ROOT::Internal::RPageSourceFile;
    using Format = ROOT::Internal::RNTupleSerializer;
  }  // namespace

  std::optional<std::uint64_t> entriesInFooter(std::span<std::byte const> footer) {
    std::size_t position = 0;
    auto const rest = [&] { return footer.data() + std::min(position, footer.size()); };
    auto const size = [&] { return footer.size() - std::min(position, footer.size()); };
    std::vector<std::uint64_t> features;
    std::uint64_t frame = 0, entries = 0;
    std::uint32_t groups = 0;
    position += Format::DeserializeEnvelope(rest(), size(), Format::kEnvelopeTypeFooter).Unwrap();
    position += Format::DeserializeFeatureFlags(rest(), size(), features).Unwrap();
    if (features != std::vector<std::uint64_t>{0})
      return std::nullopt;
    position += sizeof(std::uint64_t);  // the header's checksum
    Format::DeserializeFrameHeader(rest(), size(), frame).Unwrap();
    position += frame;  // the fields that were added late
    position += Format::DeserializeFrameHeader(rest(), size(), frame, groups).Unwrap();
    while (groups-- != 0) {
      Format::RClusterGroup group;
      position += Format::DeserializeClusterGroup(rest(), size(), group).Unwrap();
      entries += group.fEntrySpan;
    }
    return entries;
  }

  bool hasRightChecksum(std::span<std::byte const> page) {
    return bool(RPageSink::RSealedPage(page.data(), page.size(), 0, true).VerifyChecksumIfEnabled());
  }

  void unpackPage(ROOT::RColumnDescriptor const& column,
                  std::size_t count,
                  Buffer<std::byte>& page,
                  Number wanted,
                  Buffer<std::byte>& numbers) {
    auto const element = visit(wanted, [&]<class T>(T) { return RColumnElementBase::Generate<T>(column.GetType()); });
    element->SetBitsOnStorage(column.GetBitsOnStorage());
    if (auto const limits = column.GetValueRange())
      element->SetValueRange(limits->fMin, limits->fMax);
    if (element->IsMappable())
      std::swap(page, numbers);
    else
      element->Unpack(numbers.renew(count * element->GetSize()), page.data(), count);
  }

  struct PageWriter::Sink {
    Sink(TDirectory& directory, std::string const& name, ROOT::RNTupleWriteOptions const& options)
        : pages(name, directory, options) {}

    RPageSinkFile pages;
    /// After the sink, which its fields refer to.
    std::unique_ptr<ROOT::RNTupleModel> model;
    /// By column.
    std::vector<std::unique_ptr<RColumnElementBase>> elements;
  };

  PageWriter::PageWriter(TDirectory& directory,
                         std::string const& name,
                         std::unique_ptr<ROOT::RNTupleModel> model,
                         ROOT::RNTupleWriteOptions const& options)
      : sink_(std::make_unique<Sink>(directory, name, options)) {
    sink_->model = std::move(model);
    sink_->model->Freeze();
    sink_->pages.Init(*sink_->model);
    for (ROOT::DescriptorId_t column = 0; column != descriptor().GetNPhysicalColumns(); ++column)
      sink_->elements.push_back(RColumnElementBase::Generate<void>(descriptor().GetColumnDescriptor(column).GetType()));
  }

  PageWriter::~PageWriter() = default;

  ROOT::RNTupleDescriptor const& PageWriter::descriptor() const { return sink_->pages.GetDescriptor(); }

  std::size_t PageWriter::elementSize(ROOT::DescriptorId_t column) const { return sink_->elements[column]->GetSize(); }

  PageWriter::Page PageWriter::compress(ROOT::DescriptorId_t column, void const* elements, std::uint32_t count) const {
    // RPage has no form for const elements. Sealing only reads them.
    ROOT::Internal::RPage plain(const_cast<void*>(elements), nullptr, static_cast<std::uint32_t>(elementSize(column)),
                                count);
    plain.GrowUnchecked(count);
    auto bytes = std::make_unique_for_overwrite<char[]>(plain.GetNBytes() + RPageSink::kNBytesPageChecksum);
    RPageSink::RSealPageConfig config;
    config.fPage = &plain;
    config.fElement = sink_->elements[column].get();
    config.fCompressionSettings = sink_->pages.GetWriteOptions().GetCompression();
    config.fBuffer = bytes.get();
    std::size_t const size = RPageSink::SealPage(config).GetBufferSize();
    return {std::move(bytes), size, count};
  }

  void PageWriter::writeCluster(std::span<std::span<Page const> const> columns, std::uint64_t entries) {
    RPageSink::SealedPageSequence_t sealed;
    for (auto const pages : columns)
      for (Page const& page : pages)
        sealed.emplace_back(page.bytes.get(), page.size, page.elements, true);
    std::vector<RPageSink::RSealedPageGroup> groups;
    for (auto first = sealed.cbegin(); auto const pages : columns)
      first = groups.emplace_back(groups.size(), first, first + std::ssize(pages)).fLast;
    sink_->pages.CommitSealedPageV(groups);
    sink_->pages.CommitCluster(entries);
  }

  void PageWriter::close() {
    if (sink_->pages.GetNEntries() > 0)
      sink_->pages.CommitClusterGroup();
    sink_->pages.CommitDataset();
  }

  struct Merger::Parts : std::vector<std::unique_ptr<RPageSource>> {};

  Merger::Merger() : parts_(std::make_unique<Parts>()) {}
  Merger::Merger(Merger&&) noexcept = default;
  Merger& Merger::operator=(Merger&&) noexcept = default;
  Merger::~Merger() = default;

  std::uint64_t Merger::add(ROOT::RNTuple const& part) {
    auto source = RPageSourceFile::CreateFromAnchor(part);
    source->Attach(Format::EDescriptorDeserializeMode::kForWriting);
    return parts_->emplace_back(std::move(source))->GetNEntries();
  }

  std::optional<std::string> Merger::write(TDirectory& target, std::string const& name) {
    namespace Merging = ROOT::Experimental::Internal;
    ROOT::RNTupleWriteOptions writing;
    writing.SetCompression(target.GetFile()->GetCompressionSettings());
    // That needs checksums, which not every writer gives its pages.
    writing.SetEnableSamePageMerging(false);
    Merging::RNTupleMergeOptions options;
    options.fMergingMode = Merging::ENTupleMergingMode::kStrict;
    std::vector<RPageSource*> sources;
    for (auto const& part : *parts_)
      sources.push_back(part.get());
    Merging::RNTupleMerger merger(std::make_unique<RPageSinkFile>(name, target, writing));
    auto result = merger.Merge(sources, options);
    return result ? std::nullopt : std::optional(causeOf(ROOT::RException(*result.GetError())));
  }

}  // namespace septum::internal::ntuple
