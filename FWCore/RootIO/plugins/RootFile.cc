#include <TFile.h>
#include <TKey.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <map>
#include <stdexcept>
#include <system_error>

#include "FWCore/Columns/interface/FileNames.h"
#include "FWCore/PluginManager/interface/detail/Registry.h"
#include "FWCore/RootIO/plugins/Readers.h"
#include "FWCore/RootIO/src/OriginTree.h"

namespace septum::internal {

  namespace {
    /// The latest key of each TTree and RNTuple.
    using Candidates = std::map<std::string, TKey*>;
    constexpr std::string_view treeClass = "TTree", ntupleClass = "ROOT::RNTuple";

    constexpr int maxDirectoryDepth = 16;

    /// Null unless it is the key of a TTree or RNTuple.
    decltype(&readTree) readerFor(TKey const& key) {
      std::string_view const type = key.GetClassName();
      if (type == treeClass || type == "TNtuple" || type == "TNtupleD")
        return &readTree;
      return type == ntupleClass ? &readNTuple : nullptr;
    }

    void collect(TDirectory& directory, std::string const& prefix, int depth, Candidates& found) {
      for (auto* object : *directory.GetListOfKeys()) {
        auto& key = dynamic_cast<TKey&>(*object);
        std::string_view const type = key.GetClassName();
        if (readerFor(key) && std::string_view(key.GetName()) != originTreeName) {
          if (TKey*& latest = found[prefix + key.GetName()]; !latest || latest->GetCycle() < key.GetCycle())
            latest = &key;
        } else if (type.starts_with("TDirectory") && depth < maxDirectoryDepth) {
          if (auto* const subdirectory = directory.GetDirectory(key.GetName())) {
            collect(*subdirectory, prefix + key.GetName() + "/", depth + 1, found);
          }
        }
      }
    }

    std::string chooseTree(Candidates const& candidates, std::string const& wanted) {
      if (candidates.empty()) {
        throw std::runtime_error("it holds no TTree or RNTuple");
      }
      if (wanted.empty() && candidates.size() == 1) {
        return candidates.begin()->first;
      }
      // NanoAOD keeps its runs, lumis and metadata in trees beside this one.
      std::string name = wanted.empty() ? "Events" : wanted;
      if (candidates.contains(name)) {
        return name;
      }
      std::string names;
      for (auto const& candidate : candidates) {
        names += (names.empty() ? "'" : ", '") + candidate.first + "'";
      }
      throw std::runtime_error((wanted.empty() ? "it holds several trees" : "it holds no tree '" + wanted + "'") +
                               "; set the source's treeName to one of " + names);
    }

    /// The tree that a job asks for, in its open file.
    struct ChosenTree {
      ChosenTree(std::string const& path, std::string const& treeName) {
        file = std::make_shared<RootFile>(path);
        Candidates candidates;
        collect(file->get(), "", 0, candidates);
        auto const end = std::min(treeName.find(';'), treeName.size());
        name = chooseTree(candidates, treeName.substr(0, end).erase(0, treeName.starts_with('/') ? 1 : 0));
        cycle = treeName.substr(end);
        latest = candidates.at(name);
      }

      // Users' new histograms go to the current directory, which must not become an input file.
      TDirectory::TContext const keepCurrentDirectory;
      std::shared_ptr<RootFile> file;
      /// Without a cycle (the `;2` of `Events;2`), ROOT takes the latest.
      std::string name, cycle;
      TKey* latest;
    };

    std::unique_ptr<FileReader> openRootFile(std::string const& path, std::string const& treeName) {
      initializeRoot();
      ChosenTree const tree(path, treeName);
      return readerFor(*tree.latest)(tree.file, tree.name + tree.cycle);
    }

    std::optional<std::uint64_t> countRootFile(std::string const& path, std::string const& treeName) {
      initializeRoot();
      RootMessages const quiet;  // `open` reports what is wrong
      ChosenTree const tree(path, treeName);
      std::string_view const type = tree.latest->GetClassName();
      if (!tree.cycle.empty() || (type != treeClass && type != ntupleClass))
        return std::nullopt;
      return (type == treeClass ? countTree : countNTuple)(*tree.file, *tree.latest);
    }

    constexpr FileFormat format{&openRootFile, &countRootFile};
    PluginRegistration const registration{fileReaderCategory, "ROOT", {&format, nullptr, ""}};
  }  // namespace

  std::unique_ptr<FileReader> readSibling(std::shared_ptr<RootFile> const& file,
                                          std::string const& own,
                                          std::string const& name) {
    auto const folder = own.substr(0, own.rfind('/') + 1);
    if (own.substr(0, own.find(';')) != folder + "Events")
      return nullptr;
    TDirectory const* const directory = folder.empty() ? &file->get() : file->get().GetDirectory(folder.c_str());
    TKey const* const key = directory ? directory->GetKey(name.c_str()) : nullptr;
    auto const read = key ? readerFor(*key) : nullptr;
    return read ? read(file, folder + name) : nullptr;
  }

  RootFile::RootFile(std::string const& path) : name_(path) {
    RootMessages const messages;
    if (isUrl(path))
      file_.reset(TFile::Open(path.c_str(), "READ"));
    else
      file_ = std::make_unique<TFile>(path_.emplace(path).name().c_str(), "READ_WITHOUT_GLOBALREGISTRATION");
    if (!file_)
      throw std::runtime_error(messages.explain("ROOT cannot open this URL"));
    // ROOT salvages what it can of such a file, and the job would silently see too few events.
    if (file_->IsZombie() || file_->TestBit(TFile::kRecovered) || messages.hasError()) {
      throw std::runtime_error(messages.explain("it is truncated or damaged, or its writer did not close it"));
    }
  }

  RootFile::~RootFile() = default;

  Bytes RootFile::read(std::uint64_t position, std::size_t size) {
    auto const end = static_cast<std::uint64_t>(file_->GetEND());
    if (position > end || size > end - position)
      throw std::runtime_error("its data is said to lie past the end of the file");
    thread_local Buffer<std::byte> buffer;
    std::span const target{buffer.renew(size), size};
    if (path_) {
      readLocal(position, target);
      return target;
    }
    std::scoped_lock const lock{mutex};
    RootMessages const messages;
    if (file_->ReadBuffer(reinterpret_cast<char*>(target.data()), Long64_t(position), Int_t(size)) ||
        messages.hasError())
      throw std::runtime_error(messages.explain("the server did not send it"));
    return target;
  }

  void RootFile::readLocal(std::uint64_t position, std::span<std::byte> target) const {
    while (!target.empty()) {
      auto const got = ::pread(file_->GetFd(), target.data(), target.size(), static_cast<off_t>(position));
      if (got == 0)
        throw std::runtime_error("the file is truncated");
      if (got < 0 && errno != EINTR)
        throw std::system_error(errno, std::generic_category());
      position += std::max<ssize_t>(got, 0);
      target = target.subspan(std::max<ssize_t>(got, 0));
    }
  }

  std::optional<Number> numberNamed(std::string_view typeName) {
    using enum Number;
    // On file a long has 64 bits and a char has a sign, whatever wrote them.
    static constexpr std::pair<std::string_view, Number> names[] = {
        {"bool", Bool},          {"Bool_t", Bool},          {"char", Int8},          {"Char_t", Int8},
        {"std::int8_t", Int8},   {"unsigned char", UInt8},  {"UChar_t", UInt8},      {"std::uint8_t", UInt8},
        {"short", Int16},        {"Short_t", Int16},        {"std::int16_t", Int16}, {"unsigned short", UInt16},
        {"UShort_t", UInt16},    {"std::uint16_t", UInt16}, {"int", Int32},          {"Int_t", Int32},
        {"std::int32_t", Int32}, {"unsigned int", UInt32},  {"UInt_t", UInt32},      {"std::uint32_t", UInt32},
        {"long", Int64},         {"Long_t", Int64},         {"long long", Int64},    {"Long64_t", Int64},
        {"std::int64_t", Int64}, {"unsigned long", UInt64}, {"ULong_t", UInt64},     {"unsigned long long", UInt64},
        {"ULong64_t", UInt64},   {"std::uint64_t", UInt64}, {"float", Float},        {"Float_t", Float},
        {"double", Double},      {"Double_t", Double},      {"std::byte", UInt8}};
    for (auto const& [name, number] : names) {
      if (name == typeName) {
        return number;
      }
    }
    return std::nullopt;
  }

}  // namespace septum::internal
