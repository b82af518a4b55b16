#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "FWCore/EventFormat/interface/EventFile.h"
#include "FWCore/EventFormat/interface/InputHistory.h"
#include "FWCore/Input/src/EventReader.h"

namespace septum::internal {

  /// An output must know all columns before it writes its first event, so this opens each file that the job can reach.
  class InputSurvey final : public InputColumns {
  public:
    /// Is shown each of Septum's files, in order.
    using Visitor = std::function<void(EventFile const&, FileDescription const&)>;

    InputSurvey(EventReader const& reader,
                EventReader::Options const& options,
                std::optional<std::uint64_t> maxEvents,
                Visitor const& visitor);

    std::vector<UnitedColumn> const& columns() const override { return columns_; }
    UnitedColumn const& column(std::string const& name) const override { return columns_[findings_.at(name).position]; }
    std::set<std::string> sometimesAbsent(std::set<std::string> const& names) const override;
    /// As in InputHistory.
    bool mayHaveRealData() const { return mayHaveRealData_; }

    /// Throws the error for which `skipBadFiles` has let it pass over this file, if any.
    void requireSurveyed(std::string const& path) const;

  private:
    struct FileContent;

    struct Findings {
      std::size_t position;
      /// The first file with events that has values for it, and their type.
      std::string firstPath = {}, firstType = {};
      std::size_t filesWithValues = 0;
    };

    FileContent look(std::string const& path, InputFile* openFile) const;
    void add(FileContent const& content);
    void unite(std::string const& name, ColumnDescription const& stored, InputFile const& file);

    std::string const treeName_;
    std::vector<UnitedColumn> columns_;
    std::map<std::string, Findings> findings_;
    std::size_t filesWithEvents_ = 0;
    /// Those for which one of Septum's files records absences.
    std::set<std::string> withPresence_;
    /// By path, the positions of the columns whose metadata leave room for nulls.
    std::map<std::string, std::vector<std::size_t>> suspects_;
    /// The names that Septum's files use for something else, each with one such file.
    std::map<std::string, std::string> otherUses_;
    std::map<std::string, std::exception_ptr> badFiles_;
    bool mayHaveRealData_ = false;
  };

}  // namespace septum::internal
