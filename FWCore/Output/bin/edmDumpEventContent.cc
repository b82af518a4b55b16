#include <regex.h>

#include <algorithm>
#include <array>
#include <set>

#include "FWCore/Framework/interface/detail/FriendlyName.h"
#include "FWCore/Output/bin/Listing.h"
#include "FWCore/Output/interface/FileTable.h"

using namespace septum::internal;

namespace {
  constexpr char const* usage = R"(usage: edmDumpEventContent [options] FILE
Lists the products in a file, and the columns that it has from a flat file.

  -r, --run            those of runs
  -l, --lumi           those of lumis
  -n, --name           only the names that outputCommands match
  -a, --all            those names too, and the fields that hold the products
  -e, --regex PATTERN  only what it is found in, whatever the case; may be repeated
  -f, --forceColumns   accepted: the columns are always lined up
)";

  /// Type, module, label, process, full name, field.
  using Line = std::array<std::string, 6>;

  Line lineOf(StoredProduct const& product) {
    auto const quoted = [](std::string const& text) { return '"' + text + '"'; };
    return {product.type,
            quoted(product.label),
            quoted(product.instance),
            quoted(product.process),
            friendlyName(product.type) + '_' + product.label + '_' + product.instance + '_' + product.process,
            product.field};
  }

  Line lineOf(InputFile const& table, std::string const& name) {
    auto const column = table.find(name).value_or(ColumnDescription{});
    StoredProduct product;
    product.type = column.type ? column.type->name() : column.storedType;
    product.label = "source";
    product.instance = product.field = name;
    Line line = lineOf(product);
    // To outputCommands, a column belongs to the process that reads it.
    line[4] = "*_source_" + name + "_*";
    return line;
  }

  std::vector<Line> linesOf(InputFile const& file, edm::BranchType branch) {
    std::vector<Line> lines;
    auto const description = readDescription(file);
    std::set<std::string> owned;
    if (description) {
      owned = description->ownColumns(branch);
      for (Leaf const& leaf : identityLeaves(edm::InEvent, true))
        owned.insert(leaf.path);
      for (StoredProduct const& product : description->products)
        if (product.table == tableNames[branch])
          lines.push_back(lineOf(product));
    }
    if (branch == edm::InEvent) {
      for (std::string const& name : file.columnNames())
        if (!owned.contains(name))
          lines.push_back(lineOf(file, name));
    } else {
      FileTable const carried(file, description, branch);
      for (std::string const& name : carried.columns)
        lines.push_back(lineOf(*carried.table, name));
    }
    return lines;
  }

  void keepMatches(std::vector<Line>& lines, std::vector<std::string> const& patterns) {
    std::vector<bool> isKept(lines.size(), patterns.empty());
    for (std::string const& pattern : patterns) {
      regex_t compiled;
      if (regcomp(&compiled, pattern.c_str(), REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
        throw UsageError{"'" + pattern + "' is no regular expression"};
      for (std::size_t index = 0; index != lines.size(); ++index)
        for (std::string const& part : {lines[index][0], lines[index][4], lines[index][5]})
          isKept[index] = isKept[index] || regexec(&compiled, part.c_str(), 0, nullptr, 0) == 0;
      regfree(&compiled);
    }
    std::vector<Line> kept;
    for (std::size_t index = 0; index != lines.size(); ++index)
      if (isKept[index])
        kept.push_back(lines[index]);
    lines = kept;
  }

  void printTable(std::vector<Line> lines, std::size_t columns) {
    lines.insert(lines.begin(), {"Type", "Module", "Label", "Process", "Full Name", "Field"});
    std::vector<std::size_t> widths(columns);
    for (Line const& line : lines)
      for (std::size_t column = 0; column != columns; ++column)
        widths[column] = std::max(widths[column], line[column].size());
    for (Line const& line : lines) {
      std::string text;
      for (std::size_t column = 0; column != columns; ++column)
        text += line[column] + std::string(widths[column] - line[column].size() + 3, ' ');
      print(text.substr(0, text.find_last_not_of(' ') + 1) + '\n');
      if (&line == &lines.front())
        print(std::string(text.size() - 3, '-') + '\n');
    }
  }

  void dump(int argc, char** argv) {
    edm::BranchType branch = edm::InEvent;
    std::string letters;
    std::vector<std::string> patterns;
    auto const arguments = parseOptions(argc, argv,
                                        {{"run", no_argument, nullptr, 'r'},
                                         {"lumi", no_argument, nullptr, 'l'},
                                         {"name", no_argument, nullptr, 'n'},
                                         {"all", no_argument, nullptr, 'a'},
                                         {"regex", required_argument, nullptr, 'e'},
                                         {"forceColumns", no_argument, nullptr, 'f'}},
                                        [&](int letter, char const* argument) {
                                          letters += static_cast<char>(letter);
                                          if (letter == 'e')
                                            patterns.emplace_back(argument);
                                        });
    auto const has = [&](char letter) { return letters.find(letter) != std::string::npos; };
    if ((has('r') && has('l')) || (has('n') && has('a')))
      throw UsageError{"give at most one of --run and --lumi, and one of --name and --all"};
    if (has('r') || has('l'))
      branch = has('r') ? edm::InRun : edm::InLumi;

    auto lines = linesOf(*openOnlyArgument(arguments), branch);
    keepMatches(lines, patterns);
    if (!has('n'))
      return printTable(lines, has('a') ? 6 : 4);
    for (Line const& line : lines)
      print(line[4] + '\n');
  }
}  // namespace

int main(int argc, char** argv) { return runTool(argc, argv, usage, &dump); }
