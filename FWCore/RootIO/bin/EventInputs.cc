#include "FWCore/RootIO/bin/EventInputs.h"

#include <TKey.h>

#include <fstream>
#include <set>
#include <string_view>

namespace septum::internal::merging {

  namespace {
    struct ObjectPaths {
      std::set<std::string> tables, others;
    };

    void addPaths(TDirectory& directory, std::string const& prefix, ObjectPaths& paths) {
      for (auto* key : TRangeDynCast<TKey>(directory.GetListOfKeys())) {
        std::string_view const type = key->GetClassName();
        std::string const path = prefix + key->GetName();
        if (auto* const inner = type.starts_with("TDirectory") ? key->ReadObject<TDirectory>() : nullptr)
          addPaths(*inner, path + '/', paths);
        else if (type == "TTree" || type.starts_with("TNtuple") || type == "ROOT::RNTuple")
          paths.tables.insert(path);
        else if (type != "TProcessID")
          paths.others.insert(path);
      }
    }
  }  // namespace

  bool isParquet(std::string const& path) {
    std::string magic(4, '\0');
    std::ifstream(path, std::ios::binary).read(magic.data(), std::ssize(magic));
    return magic == "PAR1";
  }

  bool isEventFile(TFile const& file) {
    TKey const* const description = file.GetKey("Septum");
    return description && std::string_view(description->GetClassName()) == "ROOT::RNTuple";
  }

  std::vector<std::string> objectsBesideEvents(TFile& file) {
    ObjectPaths paths;
    addPaths(file, "", paths);
    if (paths.tables.contains("Events")) {
      // The last two, and the tag, tell only how NanoAOD was made.
      for (char const* name : {"Events", "LuminosityBlocks", "Runs", "Septum", "InputOrigins", "SeptumRealData",
                               "SeptumRunChecksums", "MetaData", "ParameterSets"})
        paths.tables.erase(name);
      paths.others.erase("tag");
    } else if (paths.tables.size() == 1) {
      paths.tables.clear();
    }
    paths.others.merge(paths.tables);
    return {paths.others.begin(), paths.others.end()};
  }

}  // namespace septum::internal::merging
