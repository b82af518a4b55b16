#include <TFile.h>
#include <TKey.h>

#include <map>
#include <stdexcept>

#include "FWCore/PluginManager/src/Registry.h"
#include "FWCore/RootIO/plugins/Readers.h"

namespace septum::internal {

  namespace {
    using OpenFunction = decltype(&readTree);
    using Candidates = std::map<std::string, OpenFunction>;

    constexpr int maxDirectoryDepth = 16;

    void collect(TDirectory& directory, std::string const& prefix, int depth, Candidates& found) {
      for (auto* object : *directory.GetListOfKeys()) {
        auto const& key = dynamic_cast<TKey const&>(*object);
        std::string_view const type = key.GetClassName();
        if (type == "TTree" || type == "TNtuple" || type == "TNtupleD") {
          found.emplace(prefix + key.GetName(), &readTree);
        } else if (type == "ROOT::RNTuple") {
          found.emplace(prefix + key.GetName(), &readNTuple);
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

    std::unique_ptr<FileReader> openRootFile(std::string const& path, std::string const& treeName) {
      initializeRoot();
      // Users' new histograms go to the current directory, which must not become an input file.
      TDirectory::TContext const keepCurrentDirectory;
      auto file = std::make_unique<RootFile>(path);
      Candidates candidates;
      collect(file->get(), "", 0, candidates);
      auto const name = chooseTree(candidates, treeName);
      return candidates.at(name)(std::move(file), name);
    }

    constexpr FileFormat format{&openRootFile};
    PluginRegistration const registration{fileReaderCategory, "ROOT", {&format, nullptr, ""}};
  }  // namespace

  RootFile::RootFile(std::string const& path) : path_(path) {
    RootMessages const messages;
    file_ = std::make_unique<TFile>(path_.name().c_str(), "READ_WITHOUT_GLOBALREGISTRATION");
    // ROOT salvages what it can of such a file, and the job would silently see too few events.
    if (file_->IsZombie() || file_->TestBit(TFile::kRecovered) || messages.hasError()) {
      throw std::runtime_error(messages.explain("it is truncated or damaged, or its writer did not close it"));
    }
  }

  RootFile::~RootFile() = default;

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
        {"double", Double},      {"Double_t", Double}};
    for (auto const& [name, number] : names) {
      if (name == typeName) {
        return number;
      }
    }
    return std::nullopt;
  }

}  // namespace septum::internal
