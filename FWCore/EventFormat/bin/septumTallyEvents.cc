#include <fstream>
#include <iostream>

#include "FWCore/EventFormat/bin/Listing.h"

using namespace septum::internal;

namespace {
  constexpr char const* usage = R"(usage: septumTallyEvents LIST
For `septum merge`, which checks its result: prints each file's number of events, and its total of genEventSumw.
LIST holds their paths, each ended by a NUL byte.
)";

  double sumOfWeights(InputFile const& file) {
    constexpr char const* column = "genEventSumw";
    auto const runs = file.sibling(tableNames[edm::InRun]);
    auto const found = runs ? runs->find(column) : std::nullopt;
    if (!found || !found->type || found->type->depth != 0 || isInteger(found->type->element))
      return 0;
    Rows const rows = readWhole(*runs, {{column, {Number::Double}}});
    double sum = 0;
    for (std::uint64_t entry = 0; entry != runs->entries(); ++entry)
      sum += rows.front().value<double>(entry);
    return sum;
  }

  void tally(std::vector<std::string> const& arguments) {
    std::ifstream list(arguments.size() == 1 ? arguments.front() : "");
    if (!list)
      throw UsageError{"name one list"};
    std::cout.precision(17);
    for (std::string path; std::getline(list, path, '\0');) {
      InputFile const file(path, "");
      std::cout << file.entries() << ' ' << sumOfWeights(file) << '\n';
    }
  }
}  // namespace

int main(int argc, char** argv) { return runTool(argc, argv, usage, {}, &tally); }
