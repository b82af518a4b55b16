#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "FWCore/Columns/interface/FileWriter.h"
#include "FWCore/Columns/interface/InputFile.h"
#include "FWCore/EventFormat/interface/IdParts.h"
#include "FWCore/EventFormat/interface/Types.h"
#include "FWCore/Framework/interface/detail/ProductRecord.h"
#include "FWCore/Utilities/interface/Transition.h"

// The event files that Septum writes. docs/format.md is the definition: every name here is in users' files for ever.
namespace septum::internal {

  inline constexpr std::uint32_t formatVersion = 2;

  /// By branch type.
  inline constexpr char const* tableNames[] = {"Events", "LuminosityBlocks", "Runs"};
  inline constexpr char const* descriptionTable = "Septum";

  /// The first leaves of a table. Those of events end with the details, if the file has them.
  Leaves identityLeaves(edm::BranchType branch, bool hasEventDetails = false);
  inline constexpr std::size_t firstEventDetail = 3;
  Leaves eventDetailLeaves();
  /// The one detail that events from a flat file have.
  inline constexpr char const* realDataPath = "EventAuxiliary.isRealData";

  /// The positions of the identity leaves of lumis and runs. A run has no lumi number, so it comes last.
  struct ScopeLeaf {
    /// The size is a lumi's number of events, or a run's number of lumis.
    enum : std::uint8_t { run, beginTime, endTime, size, lumi };
  };

  /// The `bool` fields of lumis and runs in a file that carries entries of its input's tables. Nothing else in those
  /// tables ever gets these names.
  inline constexpr char const* fromJobField = "fromJob";
  inline constexpr char const* fromInputField = "fromInput";
  /// From version 2 on.
  inline constexpr char const* partialField = "isPartial";
  /// A flat tree has no description, so there the title tells that field from a column of the same name.
  inline constexpr char const* partialTitle = "Septum: whether only a part of this entry's events was processed";

  struct StoredProcess {
    std::string name;
    /// Equal for configurations that agree in their modules' tracked parameters.
    std::string id;
    std::string configuration;
    SEPTUM_MEMBERS(name, id, configuration);
  };

  struct StoredProduct {
    std::string table, type, label, instance, process;
    /// The class of the module that made it.
    std::string plugin;
    std::uint64_t id = 0;
    bool isMergeable = false;
    std::string field;
    /// The paths of its leaves. The first says whether an entry has the product.
    std::vector<std::string> leaves;
    SEPTUM_MEMBERS(table, type, label, instance, process, plugin, id, isMergeable, field, leaves);

    /// `type 'label:instance:process'`
    std::string name() const;
  };

  /// An input's column that has further fields. Those that it has not are empty.
  struct StoredColumn {
    std::string table, name;
    /// False where the column holds only a filler.
    std::string presenceField;
    /// The input's values, which partial entries do not have in the column itself.
    std::string wholeInputField;
    SEPTUM_MEMBERS(table, name, presenceField, wholeInputField);
  };

  struct FileDescription {
    std::uint32_t formatVersion = septum::internal::formatVersion;
    std::string compressionAlgorithm;
    std::int32_t compressionLevel = 0;
    /// Oldest first.
    std::vector<StoredProcess> processes;
    std::vector<StoredProduct> products;
    std::vector<Menu> menus;
    std::vector<StoredColumn> columns;
    /// Whether a signal cut its job short.
    bool isIncomplete = false;
    /// The fields of the id that some input lacked.
    std::vector<std::string> madeUpIds;
    SEPTUM_MEMBERS(formatVersion,
                   compressionAlgorithm,
                   compressionLevel,
                   processes,
                   products,
                   menus,
                   columns,
                   isIncomplete,
                   madeUpIds);

    SideTable toTable() const;
    /// Those of a table's columns that hold products or tell of other columns, as readers call them.
    std::set<std::string> ownColumns(edm::BranchType branch) const;
    /// By column, as InputFile takes them.
    std::map<std::string, std::string> presenceFields(edm::BranchType branch) const;
  };

  /// None if Septum did not write the file. Throws NewerFormatError for a newer format.
  std::optional<FileDescription> readDescription(InputFile const& file);

  /// Those that its description names, without reading the rest of that.
  IdParts storedMadeUpIds(InputFile const& file);

  Rows readWhole(InputFile& table, Leaves const& leaves);

}  // namespace septum::internal
