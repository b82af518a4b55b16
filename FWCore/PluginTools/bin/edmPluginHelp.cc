#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <utility>

#include "FWCore/CommandLine/interface/Tool.h"
#include "FWCore/ParameterSet/interface/Parameter.h"
#include "FWCore/ParameterSet/interface/Rule.h"
#include "FWCore/PluginManager/interface/Inventory.h"
#include "FWCore/Utilities/interface/Names.h"

using namespace septum::internal;

namespace {
  constexpr char const* usage = R"(usage: edmPluginHelp (-p PLUGIN | -l LIBRARY | -a | -t PSET) [options]
Prints the parameters that plugins accept.
)";

  struct Request {
    std::string plugin, library, label, topLevel;
    bool all = false, brief = false, onlyLabels = false, onlyPlugins = false;
    int width = 0;
  };

  constexpr unsigned step = 2;

  std::string fileNameOf(std::string const& path) { return path.substr(path.rfind('/') + 1); }

  void printLine(unsigned indent, std::string const& text) { std::cout << std::string(indent, ' ') + text + '\n'; }

  void printComment(Request const& request, unsigned indent, std::string const& comment) {
    if (request.brief || comment.empty()) {
      return;
    }
    for (auto const& paragraph : split(comment, '\n')) {
      std::string line = "#";
      for (auto const& word : split(paragraph, ' ')) {
        if (line.size() > 1 && std::cmp_greater_equal(indent + line.size() + word.size(), request.width)) {
          printLine(indent, line);
          line = "#";
        }
        line += ' ' + word;
      }
      printLine(indent, line);
    }
  }

  std::string headline(Rule const& rule, bool required, unsigned indent) {
    auto const type =
        rule.value.type() != nullptr ? std::string{rule.tracked ? "" : "untracked "} + rule.value.type()->name : "";
    switch (rule.kind) {
      case RuleKind::Parameter:
        if (!rule.value.hasValue()) {
          return rule.name + ": " + type + (required ? " (required)" : "");
        }
        if (rule.value.is<edm::ParameterSet>() && rule.content) {
          return rule.name + ": " + type;
        }
        if (auto const text = pythonArguments(rule.value, indent); (*rule.value.type()->name | ' ') == 'v') {
          return rule.name + ": " + type + " = [" + text + ']';
        } else {
          return rule.name + ": " + type + " = " + text;
        }
      case RuleKind::Wildcard:
        return rule.name + ": " + type +
               (rule.criteria == edm::RequireExactlyOne   ? " (exactly one)"
                : rule.criteria == edm::RequireAtLeastOne ? " (at least one)"
                                                          : " (any number)");
      case RuleKind::LabelsFrom:
        return rule.name + ": vstring, naming further parameters of type " + type;
      case RuleKind::And:
        return rule.children.empty() ? "nothing" : "all of";
      case RuleKind::Or:
        return "one or more of";
      case RuleKind::Xor:
        return "exactly one of";
      case RuleKind::IfExists:
        return "both or neither of";
      case RuleKind::Switch:
        return "depending on";
    }
    return {};
  }

  void printDescription(Request const&, edm::ParameterSetDescription const&, unsigned indent);

  void printRule(Request const& request, Rule const& rule, Presence presence, unsigned indent) {
    bool const required = presence == Presence::Required;
    auto const condition = rule.caseValue.hasValue() ? "if " + pythonArguments(rule.caseValue) + ": " : "";
    auto const* note = presence == Presence::Obsolete                 ? " (obsolete)"
                       : !required && rule.kind != RuleKind::Wildcard ? " (optional)"
                                                                      : "";
    printLine(indent, condition + headline(rule, required, indent) + note);
    printComment(request, indent + step, rule.comment);
    if (rule.content) {
      printDescription(request, *rule.content, indent + step);
    }
    for (auto const& child : rule.children) {
      printRule(request, child, Presence::Required, indent + step);
    }
  }

  void printDescription(Request const& request, edm::ParameterSetDescription const& description, unsigned indent) {
    auto const& content = DescriptionAccess::of(description);
    printComment(request, indent, content.comment);
    for (auto const& entry : content.entries) {
      printRule(request, DescriptionAccess::of(entry.node), entry.presence, indent);
    }
    if (content.unknown || content.anythingAllowed || content.entries.empty()) {
      printLine(indent, content.unknown           ? "(parameters are not checked)"
                        : content.anythingAllowed ? "(any other parameter is allowed)"
                                                  : "(no parameters)");
    }
  }

  void printLabelled(Request const& request, PluginDescriptions::Labelled const& entry) {
    printLine(step, "label " + entry.label);
    if (request.onlyLabels) {
      return;
    }
    if (entry.description) {
      return printDescription(request, *entry.description, 2 * step);
    }
    for (auto const& changed : ParameterAccess::all(DescriptionAccess::changes(entry.changes))) {
      printLine(2 * step, "with " + changed->name + " = " + pythonArguments(changed->value, 2 * step));
    }
    for (auto const& name : DescriptionAccess::omitted(entry.changes).getParameterNames()) {
      printLine(2 * step, "without " + name);
    }
  }

  /// Returns false, having printed nothing, if the plugin lacks the label asked for.
  bool printPlugin(Request const& request, IndexedPlugin const& indexed) {
    auto const& entry = findPlugin(indexed.category, indexed.name);
    edm::ConfigurationDescriptions descriptions{entry.kind, indexed.name};
    if (entry.describe != nullptr) {
      entry.describe(descriptions);
    }
    auto const& plugin = DescriptionAccess::of(descriptions);
    std::vector<PluginDescriptions::Labelled const*> chosen;
    for (auto const& labelled : plugin.labelled) {
      if (request.label.empty() || labelled.label == request.label) {
        chosen.push_back(&labelled);
      }
    }
    if (chosen.empty() && !request.label.empty()) {
      return false;
    }
    auto const kind = plugin.kind.empty() ? indexed.category : plugin.kind;
    printLine(0, indexed.name + " (" + kind + ") in " + fileNameOf(indexed.library.path));
    if (request.onlyPlugins) {
      return true;
    }
    if (!request.onlyLabels && request.label.empty()) {
      printComment(request, step, plugin.comment);
      if (plugin.fallback) {
        printLine(step, "any label");
        printDescription(request, *plugin.fallback, 2 * step);
      } else if (plugin.labelled.empty()) {
        printLine(step, "(not described: parameters are not checked)");
      }
    }
    for (auto const* labelled : chosen) {
      printLabelled(request, *labelled);
    }
    return true;
  }

  /// The process's own PSets are defined in Python alone.
  [[noreturn]] void printTopLevel(std::string const& name) {
    constexpr char const* script = R"(
import sys
import FWCore.ParameterSet.Config as cms
names = ("options", "maxEvents", "maxLuminosityBlocks")
if sys.argv[1] not in names:
    sys.exit(f"edmPluginHelp: no top-level PSet {sys.argv[1]!r}; there are {', '.join(names)}")
print(sys.argv[1], "=", getattr(cms.Process("Help"), sys.argv[1]).dumpPython())
)";
    char const* python = std::getenv("SEPTUM_PYTHON");
    python = python != nullptr ? python : "python3";
    execlp(python, python, "-c", script, name.c_str(), nullptr);
    throw cms::Exception("ExternalFailure") << "cannot run " << python;
  }

  std::string explainNoMatch(Request const& request, PluginIndex const& index) {
    std::vector<std::string> plugins;
    std::vector<std::string> libraries;
    for (auto const& plugin : index.plugins) {
      plugins.push_back(plugin.name);
      libraries.push_back(fileNameOf(plugin.library.path));
    }
    auto const clause = [](char const* words, std::string const& name) {
      return name.empty() ? "" : words + name + "'";
    };
    auto const hint =
        request.plugin.empty() ? didYouMean(request.library, libraries) : didYouMean(request.plugin, plugins);
    return "found no plugin" + clause(" named '", request.plugin) + clause(" in '", request.library) +
           clause(" with the label '", request.label) + '.' + (request.label.empty() ? hint : "") +
           (index.gaps.empty() ? "" : '\n' + index.gaps.front());
  }

  void help(std::vector<std::string> const& rest, Request request) {
    request.library = fileNameOf(request.library);
    if (!rest.empty()) {
      throw UsageError{"unexpected argument '" + rest.front() + "'; name a plugin with -p"};
    }
    if (request.plugin.empty() && request.library.empty() && request.topLevel.empty() && !request.all) {
      throw UsageError{"one of -p, -l, -a and -t is needed"};
    }
    if (request.width <= 0) {
      throw UsageError{"the line width must be a positive number"};
    }
    if (!request.topLevel.empty()) {
      printTopLevel(request.topLevel);
    }
    auto const index = currentPluginIndex();
    bool printed = false;
    for (auto const& plugin : index.plugins) {
      if ((request.plugin.empty() || plugin.name == request.plugin) &&
          (request.library.empty() || fileNameOf(plugin.library.path) == request.library)) {
        printed = printPlugin(request, plugin) || printed;
      }
    }
    if (!printed) {
      throw cms::Exception("PluginNotFound", explainNoMatch(request, index));
    }
  }
}  // namespace

int main(int argc, char** argv) {
  Request request;
  po::options_description options;
  // clang-format off
  options.add_options()
      ("plugin,p", po::value(&request.plugin)->value_name("NAME"), "this plugin")
      ("library,l", po::value(&request.library)->value_name("FILE"), "the plugins of this library")
      ("allLibraries,a", po::bool_switch(&request.all), "all plugins")
      ("topLevel,t", po::value(&request.topLevel)->value_name("NAME"), "a PSet of the process, such as options")
      ("moduleLabel,m", po::value(&request.label)->value_name("LABEL"), "only the description with this label")
      ("brief,b", po::bool_switch(&request.brief), "leave the comments out")
      ("printOnlyLabels,o", po::bool_switch(&request.onlyLabels), "only plugins and their labels")
      ("printOnlyPlugins,q", po::bool_switch(&request.onlyPlugins), "only plugins")
      ("lineWidth,w", po::value(&request.width)->value_name("N")->default_value(100), "wrap comments at this column");
  // clang-format on
  return runTool(argc, argv, usage, options, [&](auto const& rest) { help(rest, request); });
}
