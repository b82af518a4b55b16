#include "FWCore/Input/src/Linker.h"

#include <algorithm>

#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    bool mayLeadTo(TypeStructure const& reference, ProductType const& type) {
      if (unknownLeavesOf(type))
        return false;
      if (reference.isWhole)
        return typeName(*reference.referent) == typeName(*type.info) + " const*";
      return WantedType{reference.referent, reference.referent}.accepts(type);
    }
  }  // namespace

  Linker::Linker(std::deque<EarlierProduct>& products, Declarations const& source) {
    std::vector<EarlierProduct*> toVisit;
    for (EarlierProduct& product : products)
      if (product.isNeeded)
        toVisit.push_back(&product);
    while (!toVisit.empty()) {
      EarlierProduct const& holder = *toVisit.back();
      toVisit.pop_back();
      Codec const* const codec = holder.reader.codecWithReferences();
      if (!codec)
        continue;
      hasReferences_[source.outputs()[holder.output].branchType()] = true;
      for (TypeStructure const* reference : codec->references()) {
        auto const [targets, isNew] = targets_.try_emplace(reference);
        if (!isNew)
          continue;
        // The source's other outputs are the file's columns, which a reference may lead into if they are read.
        for (auto const& output : source.outputs())
          if (mayLeadTo(*reference, *output.record().type))
            targets->second.emplace(output.productID(), &output.record());
        for (EarlierProduct& product : products)
          if (mayLeadTo(*reference, product.reader.type()) && !std::exchange(product.isNeeded, true))
            toVisit.push_back(&product);
      }
    }
  }

  void Linker::link(Holders const& holders, ProductStore const& store) const {
    Elements elements;
    for (auto const& [codec, product] : holders)
      codec->visitReferences(product, [&](TypeStructure const& structure, void* reference) {
        link(structure, reference, store, elements);
      });
  }

  void Linker::link(TypeStructure const& structure,
                    void* reference,
                    ProductStore const& store,
                    Elements& elements) const {
    StoredReference const to = structure.load(reference);
    auto const& targets = targets_.at(&structure);
    auto const found = targets.find(to.id);
    if (to.key < 0 || found == targets.end())
      return;
    ProductRecord const& target = *found->second;
    ProductStore const* owner = &store;
    while (owner && owner->branch != branchOf(target.transition))
      owner = owner->parent;
    if (!owner)
      return;
    void const* const& cell = owner->cells[target.cell];
    void const* element = nullptr;
    if (!structure.isWhole && cell) {
      auto const [listed, isNew] = elements.try_emplace(to.id);
      if (isNew)
        target.type->listElements(cell, to.id, listed->second);
      if (to.key < std::ssize(listed->second))
        element = listed->second[to.key].address;
      convertPointer(*target.type->elementInfo, *structure.referent, element);
    }
    structure.point(reference, to, &cell, element);
  }

}  // namespace septum::internal
