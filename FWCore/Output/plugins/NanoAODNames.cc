#include "FWCore/Output/plugins/NanoAODNames.h"

#include <algorithm>
#include <cctype>

#include "FWCore/EventFormat/interface/ProductReader.h"
#include "FWCore/Output/plugins/TableContent.h"
#include "FWCore/ParameterSet/interface/ParameterSetDescription.h"
#include "FWCore/RuntimeTables/interface/RuntimeSchema.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    std::map<std::string, std::string> stringsIn(edm::ParameterSet const& parameters, char const* name) {
      auto const& set = parameters.getUntrackedParameterSet(name);
      std::map<std::string, std::string> strings;
      for (std::string const& key : set.getParameterNames())
        strings[key] = set.existsAs<std::string>(key) ? set.getParameter<std::string>(key)
                                                      : set.getUntrackedParameter<std::string>(key);
      return strings;
    }

    void requireAmong(std::string const& name, std::vector<std::string> const& written, char const* parameter) {
      if (std::ranges::count(written, name) == 0)
        throw edm::Exception(edm::errors::Configuration)
            << parameter << " has '" << name << "', but nothing of that name is written." << didYouMean(name, written)
            << " Check the name, and that outputCommands keeps it.";
    }
  }  // namespace

  std::string describe(edm::ProductDescription const& product) {
    if (product.record().isColumn)
      return "the input's column '" + product.productInstanceName() + "'";
    return "the " + product.className() + " '" +
           edm::InputTag(product.moduleLabel(), product.productInstanceName()).encode() + "'";
  }

  std::string whyNotNanoAOD(edm::ProductDescription const& product) {
    if (product.branchType() != edm::InEvent)
      return "NanoAOD's runs and lumis hold only the input's columns";
    ProductType const& type = *product.record().type;
    TypeStructure const* const structure = unknownLeavesOf(type) ? nullptr : findStructure(type);
    if (structure && structure->kind == TypeStructure::Kind::Table)
      return {};
    if (structure && !Codec(*structure, "field", Codec::Use::WriteOnly).references().empty())
      return "NanoAOD has no references, only indices";
    if (product.className() == "edm::TriggerResults")
      return "NanoAOD has a flag for each trigger instead";
    for (Leaf const& leaf : leavesOf(product)) {
      if (leaf.type.isText)
        return "NanoAOD has no strings";
      if (leaf.type.depth > 1)
        return "NanoAOD has no lists of lists";
    }
    return {};
  }

  std::string branchNameFor(std::string name) {
    std::ranges::replace_if(name, [](unsigned char letter) { return !std::isalnum(letter); }, '_');
    return name.empty() || std::isdigit(static_cast<unsigned char>(name.front())) ? '_' + name : name;
  }

  NanoAODNames::NanoAODNames(edm::ParameterSet const& parameters)
      : newNames_(stringsIn(parameters, "branchNames")),
        titles_(stringsIn(parameters, "titles")),
        oneRowTables_(parameters.getUntrackedParameter<std::vector<std::string>>("oneRowTables")) {
    for (auto const& [own, name] : newNames_)
      if (name != branchNameFor(name))
        throw edm::Exception(edm::errors::Configuration)
            << "branchNames gives '" << own << "' the name '" << name
            << "'. A name has only letters, digits and _, and does not begin with a digit.";
  }

  void NanoAODNames::fillDescription(edm::ParameterSetDescription& description) {
    edm::ParameterSetDescription strings;
    strings.setAllowAnything();
    description.addUntracked("branchNames", strings)->setComment("New names for products, by label or label_instance.");
    description.addUntracked("titles", strings)->setComment("Documentation, by the names of branches.");
    description.addUntracked("oneRowTables", std::vector<std::string>{})->setComment("These become plain numbers.");
  }

  std::string NanoAODNames::ownNameOf(edm::ProductDescription const& product) {
    std::string const& instance = product.productInstanceName();
    if (product.record().isColumn)
      return branchNameFor(instance);
    return branchNameFor(instance.empty() ? product.moduleLabel() : product.moduleLabel() + '_' + instance);
  }

  std::string NanoAODNames::nameOf(edm::ProductDescription const& product) const {
    std::string own = ownNameOf(product);
    auto const renamed = newNames_.find(own);
    return renamed == newNames_.end() ? own : renamed->second;
  }

  std::vector<std::string> NanoAODNames::branchesOf(edm::ProductDescription const& product) const {
    std::string const name = nameOf(product);
    if (product.record().isColumn)
      return {name};
    std::vector<std::string> branches;
    if (whyUnstorable(product).empty())
      for (Leaf const& leaf : leavesOf(product))
        branches.push_back(branchNameFor(name + columnNameOf(leaf.path)));
    return branches;
  }

  KeepRules::Namer NanoAODNames::namer() const {
    return [names = *this](edm::ProductDescription const& product) {
      KeepRules::TreeNames inTree{{names.nameOf(product), ownNameOf(product)}, names.branchesOf(product)};
      if (inTree.branches.empty())
        inTree.branches.push_back(names.nameOf(product));
      return inTree;
    };
  }

  bool NanoAODNames::hasOneRow(edm::ProductDescription const& product) const {
    if (RuntimeSchema const* const schema = runtimeSchemaOf(*product.record().type); schema && schema->hasOneRow)
      return true;
    return std::ranges::count(oneRowTables_, ownNameOf(product)) + std::ranges::count(oneRowTables_, nameOf(product)) >
           0;
  }

  std::string NanoAODNames::titleOf(std::string const& branch) const {
    auto const found = titles_.find(branch);
    return found == titles_.end() ? "" : found->second;
  }

  void NanoAODNames::requireUsed(std::vector<edm::ProductDescription const*> const& products,
                                 std::vector<std::string> const& branches) const {
    std::vector<std::string> names;
    for (auto const* const product : products)
      names.push_back(ownNameOf(*product));
    for (auto const& renamed : newNames_)
      requireAmong(renamed.first, names, "branchNames");
    for (auto const& renamed : newNames_)
      names.push_back(renamed.second);
    for (std::string const& table : oneRowTables_)
      requireAmong(table, names, "oneRowTables");
    for (auto const& titled : titles_)
      requireAmong(titled.first, branches, "titles");
  }

}  // namespace septum::internal
