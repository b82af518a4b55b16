#include "FWCore/RootIO/bin/Choices.h"

#include "FWCore/RootIO/bin/Refusal.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal::merging {

  Choice Choices::of(std::string const& path) {
    paths_.insert(path);
    std::set<Choice> said, saidExactly;
    for (auto& [choice, name, isUsed] : given_)
      if (name == path || matchesWildcard(name, path) || matchesWildcard("*/" + name, path)) {
        isUsed = true;
        (name == path ? saidExactly : said).insert(choice);
      }
    auto const& deciding = saidExactly.empty() ? said : saidExactly;
    if (deciding.size() > 1)
      throw Refusal("both --add and --same name it");
    return deciding.empty() ? Choice::None : *deciding.begin();
  }

  std::vector<std::string> Choices::unmatched() const {
    std::vector<std::string> sentences;
    for (auto const& [choice, name, isUsed] : given_)
      if (!isUsed)
        sentences.push_back((choice == Choice::Add ? "--add" : "--same") + (" names '" + name) +
                            "', and no such object is there to choose for." +
                            didYouMean(name, {paths_.begin(), paths_.end()}));
    return sentences;
  }

}  // namespace septum::internal::merging
