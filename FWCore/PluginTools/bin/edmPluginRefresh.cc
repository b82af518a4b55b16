#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <iostream>

#include "FWCore/CommandLine/interface/Tool.h"
#include "FWCore/ParameterSet/interface/Parameter.h"
#include "FWCore/ParameterSet/interface/Rule.h"
#include "FWCore/PluginManager/interface/Inventory.h"
#include "FWCore/Utilities/interface/Names.h"

using namespace septum::internal;

namespace {
  constexpr char const* usage = R"(usage: edmPluginRefresh LIBRARY --index FILE [--python FOLDER]
Loads a plugin library and writes what jobs need to know of it. The build runs this.
)";

  constexpr char const* fileHeader = "import FWCore.ParameterSet.Config as cms\n\n";
  constexpr std::string_view portableNamespaces[] = {
      "alpaka_serial_sync::", "alpaka_cuda_async::", "alpaka_rocm_async::"};

  /// Turns a description into the keyword arguments of a module or PSet that has all its defaults.
  class DefaultsWriter {
  public:
    DefaultsWriter(edm::ParameterSetDescription const& description, unsigned indent) : indent_{indent} {
      for (auto const& entry : DescriptionAccess::of(description).entries) {
        if (entry.presence != Presence::OptionalUnwritten) {
          write(DescriptionAccess::of(entry.node), entry.presence);
        }
      }
      if (wildcards_.size() == 1) {  // Python has room for only one.
        add("allowAnyLabel_", wildcards_.front());
      }
    }

    std::vector<std::string> arguments() const { return arguments_; }

  private:
    void write(Rule const& rule, Presence presence) {
      switch (rule.kind) {
        case RuleKind::Parameter:
          return add(rule.name, rule.value.hasValue() ? value(rule) : placeholder(rule, presence));
        case RuleKind::LabelsFrom:
          return write(labelListOf(rule), presence);
        case RuleKind::Wildcard:
          return wildcards_.push_back(placeholder(rule, Presence::Optional));
        case RuleKind::Or:
        case RuleKind::Xor:
          return write(rule.children.front(), alternative(presence));
        case RuleKind::And:
        case RuleKind::IfExists:
          for (auto const& child : rule.children) {
            write(child, rule.kind == RuleKind::And ? presence : alternative(presence));
          }
          return;
        case RuleKind::Switch:
          auto const& selector = rule.children.front();
          write(selector, presence);
          if (selector.value.hasValue()) {
            write(*findCase(rule, selector.value), alternative(presence));
          }
      }
    }

    /// What the user may choose to do without must not be demanded by Python.
    static Presence alternative(Presence presence) {
      return presence == Presence::Required ? Presence::Optional : presence;
    }

    std::string value(Rule const& rule) const {
      auto const indent = indent_ + pythonIndent;
      auto const type = pythonType(rule.value.type(), rule.tracked);
      if (rule.content && rule.value.is<edm::ParameterSet>()) {
        return type + nested(rule);
      }
      auto arguments = pythonArguments(rule.value, indent);
      if (rule.content) {  // With a template, a list takes plain dicts as its entries.
        arguments +=
            (arguments.empty() ? "template = cms.PSetTemplate" : ", template = cms.PSetTemplate") + nested(rule);
      }
      return type + '(' + arguments + ')';
    }

    std::string placeholder(Rule const& rule, Presence presence) const {
      std::string text = presence == Presence::Required   ? "cms.required."
                         : presence == Presence::Obsolete ? "cms.obsolete."
                                                          : "cms.optional.";
      text += rule.tracked ? "" : "untracked.";
      if (!rule.content) {
        return text + rule.value.type()->name;
      }
      return text + (rule.value.is<edm::ParameterSet>() ? "PSetTemplate" + nested(rule)
                                                        : "VPSetTemplate(cms.PSetTemplate" + nested(rule) + ')');
    }

    std::string nested(Rule const& rule) const {
      auto const indent = indent_ + pythonIndent;
      return '(' + pythonLines(DefaultsWriter{*rule.content, indent}.arguments(), indent) + ')';
    }

    void add(std::string const& name, std::string const& text) { arguments_.push_back(pythonKeyword(name, text)); }

    unsigned indent_;
    std::vector<std::string> arguments_;
    std::vector<std::string> wildcards_;
  };

  std::string construction(PluginDescriptions const& plugin,
                           edm::ParameterSetDescription const* description,
                           unsigned indent) {
    edm::ParameterSetDescription written = description != nullptr ? *description : edm::ParameterSetDescription{};
    if (plugin.kind.starts_with("ED") && written.isLabelUnused("mightGet")) {
      written.addOptionalUntracked<std::vector<std::string>>("mightGet");
    }
    if (plugin.kind.starts_with("ES") && written.isLabelUnused("appendToDataLabel")) {
      written.addOptional<std::string>("appendToDataLabel");
    }
    auto arguments = DefaultsWriter{written, indent}.arguments();
    arguments.insert(arguments.begin(), pythonString(plugin.pluginName));
    return "cms." + plugin.kind + '(' + pythonLines(arguments, indent) + ')';
  }

  /// The statement that makes one of a DescriptionCloner's changes; with no value, it omits the parameter.
  std::string change(std::string owner,
                     edm::ParameterSetDescription const* description,
                     std::string const& path,
                     ParameterValue const* value) {
    Rule const* rule = nullptr;
    for (auto const& name : split(path, '.')) {
      owner = rule != nullptr ? "getattr(" + owner + ", " + pythonString(rule->name) + ')' : owner;
      auto const rules = description != nullptr ? namedRules(*description) : std::vector<Rule const*>{};
      rule = findRule(rules, name);
      if (rule == nullptr) {
        throw edm::Exception(edm::errors::LogicError)
            << "a DescriptionCloner changes '" << path << "', which is not described."
            << didYouMean(name, namesOf(rules));
      }
      description = rule->value.is<edm::ParameterSet>() ? rule->content.get() : nullptr;
    }
    auto const target = owner + ", " + pythonString(rule->name);
    if (value == nullptr) {
      return "delattr(" + target + ")\n";
    }
    if (value->type() != rule->value.type()) {
      throw edm::Exception(edm::errors::LogicError)
          << "a DescriptionCloner sets '" << path << "' to a " << value->type()->name << ", but it is described as a "
          << rule->value.type()->name;
    }
    return "setattr(" + target + ", " + pythonValue(*value, rule->tracked) + ")\n";
  }

  std::string labelFile(PluginDescriptions const& plugin, PluginDescriptions::Labelled const& entry) {
    auto const* description = entry.description ? entry.description.get() : plugin.main();
    auto text = fileHeader + entry.label + " = " + construction(plugin, description, 0) + '\n';
    for (auto const& parameter : ParameterAccess::all(DescriptionAccess::changes(entry.changes))) {
      text += change(entry.label, description, parameter->name, &parameter->value);
    }
    for (auto const& name : DescriptionAccess::omitted(entry.changes).getParameterNames()) {
      text += change(entry.label, description, name, nullptr);
    }
    return text;
  }

  std::string typeFile(PluginDescriptions const& plugin, std::string const& function) {
    return fileHeader + ("\ndef " + function) + "(*psets, **changes):\n" +
           "    module = " + construction(plugin, plugin.main(), pythonIndent) + "\n" +
           "    for change in (*psets, changes):\n"
           "        module.update_(change)\n"
           "    return module\n";
  }

  /// "ns::Fit<float>" gives "ns_Fit_float_".
  std::string functionName(std::string const& pluginName) {
    std::string name;
    for (std::size_t i = 0; i < pluginName.size(); i += pluginName.compare(i, 2, "::") == 0 ? 2 : 1) {
      name += isPythonName({std::string{'_', pluginName[i]}}) ? pluginName[i] : '_';
    }
    return isPythonName(name) ? name : '_' + name;
  }

  void writeFile(std::string const& path, std::string const& text) {
    auto* const file = std::fopen(path.c_str(), "w");
    bool const written = file != nullptr && std::fwrite(text.data(), 1, text.size(), file) == text.size();
    if (file == nullptr || std::fclose(file) != 0 || !written) {
      char const* const cause = std::strerror(errno);
      throw edm::Exception(edm::errors::FileWriteError) << "cannot write " << path << ": " << cause;
    }
  }

  /// A portable module also gets files as X@alpaka, which take all its labels but the back end's default one.
  std::vector<PluginDescriptions> formsOf(PluginDescriptions const& plugin) {
    std::string_view name = plugin.pluginName;
    auto const isOfBackend = [&](std::string_view prefix) { return name.starts_with(prefix); };
    if (!std::ranges::any_of(portableNamespaces, isOfBackend)) {
      return {plugin};
    }
    name.remove_prefix(name.find("::") + 2);
    PluginDescriptions ofBackend = plugin, portable = plugin;
    if (plugin.main() != nullptr) {
      ofBackend.fallback = std::make_shared<edm::ParameterSetDescription>(*plugin.main());
    }
    auto const defaultLabel = edm::defaultModuleLabel(plugin.pluginName);
    std::erase_if(ofBackend.labelled, [&](auto const& entry) { return entry.label != defaultLabel; });
    portable.pluginName = std::string{name} + "@alpaka";
    for (auto& entry : portable.labelled) {
      entry.label = entry.label == defaultLabel ? edm::defaultModuleLabel(name) : entry.label;
    }
    return {ofBackend, portable};
  }

  void writePythonFiles(LoadedPlugin const& loaded, std::string const& folder) {
    edm::ConfigurationDescriptions descriptions{loaded.entry.kind, loaded.name};
    if (loaded.entry.describe != nullptr) {
      loaded.entry.describe(descriptions);
    }
    auto const writeIfNew = [&](std::string const& name, std::string const& text) {
      if (access((folder + '/' + name).c_str(), F_OK) != 0) {
        return writeFile(folder + '/' + name, text);
      }
      std::cerr << "warning: " + name + " is another plugin's, so '" + loaded.name + "' gets no such file\n";
    };
    auto const writeAll = [&](PluginDescriptions const& plugin) {
      auto const function = functionName(plugin.pluginName);
      writeIfNew(function + ".py", typeFile(plugin, function));
      for (auto const& entry : plugin.labelled) {
        // All sources have the label "source", so their files go by type.
        auto const& stem = plugin.kind == "Source" && entry.label == "source" ? function : entry.label;
        writeIfNew(stem + "_cfi.py", labelFile(plugin, entry));
      }
    };
    std::ranges::for_each(formsOf(DescriptionAccess::of(descriptions)), writeAll);
  }

  void refresh(std::vector<std::string> const& libraries,
               std::string const& indexFile,
               std::string const& pythonFolder) {
    if (libraries.size() != 1 || indexFile.empty()) {
      throw UsageError{"one library and --index are needed"};
    }
    auto const& library = libraries.front();
    auto fragment = "library\t" + library.substr(library.rfind('/') + 1) + '\n';
    for (auto const& plugin : loadPluginLibrary(library.find('/') == std::string::npos ? "./" + library : library)) {
      if ((plugin.category + plugin.name).find_first_of("\t\n") != std::string::npos) {
        throw cms::Exception("PluginIndexError")
            << "the name or category of '" << plugin.name << "' holds a tab or a line break";
      }
      fragment += "plugin\t" + plugin.category + '\t' + plugin.name + '\n';
      if (pythonFolder.empty() || *plugin.entry.kind == '\0') {
        continue;
      }
      try {
        writePythonFiles(plugin, pythonFolder);
      } catch (cms::Exception& error) {
        if (error.returnCode() != edm::errors::FileInPathError) {
          error.addContext("Writing the Python files of plugin '" + plugin.name + "' in " + library);
          throw;
        }
        // One plugin's missing data file should not keep the others from being built.
        std::cerr << "warning: no Python files for '" + plugin.name + "': " + error.message() + '\n';
      }
    }
    writeFile(indexFile, fragment);
  }
}  // namespace

int main(int argc, char** argv) {
  std::string indexFile, pythonFolder;
  po::options_description options;
  options.add_options()("index,i", po::value(&indexFile)->value_name("FILE"),
                        "write the library's part of the plugin index");
  options.add_options()("python,p", po::value(&pythonFolder)->value_name("FOLDER"),
                        "write <label>_cfi.py and <Type>.py for its plugins, into an empty folder");
  return runTool(argc, argv, usage, options,
                 [&](auto const& libraries) { refresh(libraries, indexFile, pythonFolder); });
}
