#include "FWCore/Input/src/EventDetails.h"

namespace septum::internal {

  EventDetails::OfFile::OfFile(InputFile const& file, bool isSeptums)
      : hasGenWeight(file.find("genWeight")), marks(isSeptums ? RealDataMarks() : RealDataMarks(file)) {
    for (std::size_t detail = 0; Leaf const& leaf : eventDetailLeaves())
      isStored[detail++] = isSeptums && file.find(leaf.path);
  }

  EventDetails::EventDetails(Chunk const& chunk, OfFile const& file, Positions const& positions)
      : lacksGenWeight_(!file.hasGenWeight), isData_(file.isData) {
    for (std::size_t detail = 0; detail != Count; ++detail) {
      if (!file.isStored[detail])
        continue;
      isAnyStored_ = true;
      if (auto const position = positions[detail]) {
        columns_[detail] = chunk.columns[*position];
        continue;
      }
      Leaf const leaf = eventDetailLeaves()[detail];
      Column& column = *unforeseen_.emplace_back(std::make_unique<Column>(leaf.type));
      chunk.file->readOnDemand({leaf.path, leaf.type}, chunk.firstEntry, chunk.size, column);
      columns_[detail] = &column;
    }
    if (!isData_ && !file.marks.empty())
      take(file.marks, chunk);
    areAlike_ = !isAnyStored_ && (chunk.isOneRun || !lacksGenWeight_);
    common_ = of({chunk.runs[0], 0, 0}, 0);
  }

  void EventDetails::take(RealDataMarks const& marks, Chunk const& chunk) {
    if (marks.areAlike(chunk.firstEntry, chunk.size)) {
      isData_ = marks.isReal(chunk.firstEntry);
      return;
    }
    Column& column = *unforeseen_.emplace_back(std::make_unique<Column>(ColumnType{Number::Bool}));
    for (std::size_t row = 0; row != chunk.size; ++row)
      appendNumber(column, marks.isReal(chunk.firstEntry + row));
    columns_[IsRealData] = &column;
    isAnyStored_ = true;
  }

  edm::EventAuxiliary EventDetails::stored(edm::EventID const& id, std::size_t row) const {
    auto const value = [&]<class T>(Detail detail, T otherwise) {
      return columns_[detail] ? columns_[detail]->value<T>(row) : otherwise;
    };
    edm::EventAuxiliary const unknown;
    return edm::EventAuxiliary(id, edm::Timestamp(value(Time, std::uint64_t{unknown.time().value()})),
                               isData_.value_or(value(IsRealData, seemsReal(id))),
                               static_cast<edm::EventAuxiliary::ExperimentType>(value(Type, std::uint8_t{}) % 4),
                               value(BunchCrossing, unknown.bunchCrossing()), value(Orbit, unknown.orbitNumber()));
  }

}  // namespace septum::internal
