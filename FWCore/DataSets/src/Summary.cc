#include "FWCore/DataSets/src/Summary.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iomanip>
#include <sstream>

#include "FWCore/Files/interface/JobFiles.h"
#include "FWCore/MessageLogger/interface/MessageLogger.h"

namespace septum::internal {

  namespace {
    constexpr int numberWidth = 16;

    // A file of which an event is left has less than 1, and whole files add up exactly.
    bool hasReadAll(DataSetRecord const& record) {
      return record.filesRead == static_cast<double>(record.files) && !wasJobCutShort();
    }

    bool isWhole(DataSetRecord const& record) { return hasReadAll(record) && record.areOriginsWhole; }

    /// 0 unless the job has read all of its data, and knows their luminosity.
    double luminosityOf(std::vector<DataSetRecord> const& records) {
      double sum = 0;
      for (DataSetRecord const& record : records) {
        if (record.isData && (!isWhole(record) || record.luminosity == 0))
          return 0;
        sum += record.luminosity;
      }
      return sum;
    }

    void print(std::ostream& out, CutFlow const& flow, DataSetRecord const& record, double luminosity) {
      std::size_t width = flow.name.size();
      for (auto const& step : flow.steps)
        width = std::max(width, step.name.size() + 2);
      auto const row = [&](std::string const& name, auto events, auto weights, auto crossSection, auto expected) {
        out << "\n  " << std::left << std::setw(static_cast<int>(width)) << name << std::right;
        out << std::setw(numberWidth) << events;
        if (record.isData)
          return;
        out << std::setw(numberWidth) << weights;
        if (record.sumOfWeights > 0 && !wasJobCutShort()) {
          out << std::setw(numberWidth) << crossSection;
          if (luminosity > 0)
            out << std::setw(numberWidth) << expected;
        }
      };
      row(flow.name, "events", "weighted", "pb", "expected");
      for (auto const& step : flow.steps) {
        double const crossSection = record.crossSection * step.sumOfWeights / record.sumOfWeights;
        row("  " + step.name, std::llround(step.events), step.sumOfWeights, crossSection, crossSection * luminosity);
      }
    }
  }  // namespace

  void logSummary(std::vector<DataSetRecord> const& records) {
    double const luminosity = luminosityOf(records);
    for (DataSetRecord const& record : records) {
      std::ostringstream out;
      out << std::setprecision(7) << "Data set " << record.name << ": " << std::llround(record.eventsRead)
          << " events from ";
      if (isWhole(record))
        out << "all of " << record.files;
      else if (hasReadAll(record))
        out << "ONLY A PART, since some input was left out in making its " << record.files;
      else
        out << "ONLY A PART, " << record.filesRead << " of " << record.files;
      out << (record.files == 1 ? " file" : " files");
      if (!record.isData)
        out << "; the sum of weights is " << std::setprecision(12) << record.sumOfWeights << std::setprecision(7);
      for (CutFlow const& flow : record.cutFlows)
        print(out, flow, record, luminosity);
      edm::LogPrint("DataSets") << out.str();
    }
  }

}  // namespace septum::internal
