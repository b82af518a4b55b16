#pragma once

#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "FWCore/EventFormat/interface/Format.h"
#include "FWCore/EventFormat/interface/InputTables.h"

// All that a source of files tells output modules beside its products.
namespace septum::internal {

  /// The columns of all a job's files.
  class InputColumns {
  public:
    struct UnitedColumn {
      std::string name;
      /// One that holds the values of every file. None if it cannot be read.
      std::optional<ColumnType> type = {};
      /// In the words of its first file's format.
      std::string storedType = {};
      /// If there is no such type, what the files have. `type` then fits only the earlier ones.
      std::string conflict = {};
      /// Those of the first file that has them.
      ColumnNotes notes = {};
    };

    /// In the order of their first appearance.
    virtual std::vector<UnitedColumn> const& columns() const = 0;
    virtual UnitedColumn const& column(std::string const& name) const = 0;
    /// Those for which some event may have no value. It may read them to find out.
    virtual std::set<std::string> sometimesAbsent(std::set<std::string> const& names) const = 0;

  protected:
    ~InputColumns() = default;
  };

  /// What the input files say of how they were made. It grows as they are opened. Thread-safe.
  class InputHistory {
  public:
    void add(std::vector<StoredProcess> const& processes);
    std::vector<StoredProcess> processes() const;
    void addMadeUpIds(IdParts const& parts);
    /// As in FileDescription.
    std::vector<std::string> madeUpIds() const;

    // These are set before the job is planned.
    /// Whether the events have more than their ids: times, bunch crossings and the like.
    bool hasEventDetails = false;
    /// False if it is known that all events are simulated, and that a reader can tell so from their ids.
    bool mayHaveRealData = true;
    /// That of the first file, if Septum wrote it.
    std::optional<Compression> compression;
    std::shared_ptr<InputTables> tables;
    /// Why a copy of all the files would not be whole, if a reason has been found.
    std::exception_ptr unfitForJoining;
    /// Null unless an output may store the input's columns or products.
    std::shared_ptr<InputColumns const> columns;

  private:
    mutable std::mutex mutex_;
    std::vector<StoredProcess> processes_;
    IdParts madeUpIds_{};
  };

  /// A second base class for a source that reads files, by which outputs learn of them.
  class SourceWithHistory {
  public:
    virtual std::shared_ptr<InputHistory const> inputHistory() const = 0;

  protected:
    ~SourceWithHistory() = default;
  };

}  // namespace septum::internal
