#include <regex.h>

#include <algorithm>
#include <array>
#include <iostream>

#include "FWCore/EventFormat/bin/Listing.h"
#include "FWCore/EventFormat/interface/EventFile.h"
#include "FWCore/Utilities/interface/Names.h"

using namespace septum::internal;

namespace {
  constexpr char const* usage = R"(usage: edmDumpEventContent [options] FILE
Lists the products in a file, and the columns that it has from a flat file.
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

  std::vector<Line> linesOf(InputFile const& events, edm::BranchType branch) {
    EventFile const file(events, readDescription(events));
    std::vector<Line> lines;
    if (file.description)
      for (StoredProduct const& product : file.description->products)
        if (product.table == tableNames[branch])
          lines.push_back(lineOf(product));
    if (branch != edm::InEvent) {
      for (std::string const& name : file.scopes(branch).inputColumns)
        lines.push_back(lineOf(*file.scopes(branch).table, name));
      return lines;
    }
    for (std::string const& name : file.inputColumns())
      if (!file.description || std::ranges::count(idColumnNames, name) == 0)
        lines.push_back(lineOf(events, name));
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
      std::cout << text.substr(0, text.find_last_not_of(' ') + 1) + '\n';
      if (&line == &lines.front())
        std::cout << std::string(text.size() - 3, '-') + '\n';
    }
  }

  struct Request {
    bool runs = false, lumis = false, onlyNames = false, all = false;
    std::vector<std::string> patterns;
  };

  void dump(std::vector<std::string> const& arguments, Request const& request) {
    if ((request.runs && request.lumis) || (request.onlyNames && request.all))
      throw UsageError{"give at most one of --run and --lumi, and one of --name and --all"};
    edm::BranchType const branch = request.runs ? edm::InRun : request.lumis ? edm::InLumi : edm::InEvent;

    auto lines = linesOf(*openOnlyArgument(arguments), branch);
    keepMatches(lines, request.patterns);
    if (!request.onlyNames)
      return printTable(lines, request.all ? 6 : 4);
    for (Line const& line : lines)
      std::cout << line[4] + '\n';
  }
}  // namespace

int main(int argc, char** argv) {
  Request request;
  po::options_description options;
  // clang-format off
  options.add_options()
      ("run,r", po::bool_switch(&request.runs), "those of runs")
      ("lumi,l", po::bool_switch(&request.lumis), "those of lumis")
      ("name,n", po::bool_switch(&request.onlyNames), "only the names that outputCommands match")
      ("all,a", po::bool_switch(&request.all), "those names too, and the fields that hold the products")
      ("regex,e", po::value(&request.patterns)->value_name("PATTERN"),
       "only what it is found in, whatever the case; may be repeated")
      ("forceColumns,f", "accepted: the columns are always lined up");
  // clang-format on
  return runTool(argc, argv, usage, options, [&](auto const& arguments) { dump(arguments, request); });
}
