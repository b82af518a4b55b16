#include "FWCore/Input/plugins/InputCommandCheck.h"

#include "FWCore/Engine/interface/KeepRuleCheck.h"
#include "FWCore/EventFormat/interface/Format.h"

namespace septum::internal {

  void reportUnmatchedCommands(KeepRules const& inputCommands, InputFile const& file) {
    KeepRuleCheck check(inputCommands);
    auto const seeColumnsOf = [&](InputFile const* table) {
      for (auto const& column : table ? table->columnNames() : std::vector<std::string>{})
        check.seeColumn(column);
    };
    if (check.isNeeded())
      seeColumnsOf(&file);
    if (auto const description = check.isNeeded() ? readDescription(file) : std::nullopt)
      for (StoredProduct const& product : description->products)
        check.see({"", product.label, product.instance, product.process});
    for (auto const branch : {edm::InLumi, edm::InRun})
      if (check.isNeeded())
        seeColumnsOf(file.sibling(tableNames[branch]).get());
    check.report("the source's inputCommands", ("'" + file.path() + "'").c_str());
  }

}  // namespace septum::internal
