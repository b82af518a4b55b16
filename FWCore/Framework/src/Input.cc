#include "FWCore/Framework/interface/detail/Input.h"

#include <algorithm>

#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    std::string tagOf(edm::ProductDescription const& product) {
      return edm::InputTag(product.moduleLabel(), product.productInstanceName()).encode();
    }

    char const* nameOf(edm::BranchType branch) {
      return branch == edm::InEvent ? "event" : branch == edm::InLumi ? "lumi" : "run";
    }

    void describeAlternatives(Input const& input, cms::Exception& error) {
      std::vector<std::string> ofType, underLabel, all;
      for (auto const* product : *input.catalog) {
        if (product->record().producer == input.consumer)
          continue;
        std::string const place = product->branchType() == input.branch
                                      ? std::string()
                                      : std::string(" in the ") + nameOf(product->branchType());
        std::string const description = product->className() + " '" + tagOf(*product) + "'" + place;
        all.push_back(description);
        if (product->moduleLabel() == input.tag.label())
          underLabel.push_back(description);
        if (product->record().stored && product->moduleLabel() == input.tag.label() &&
            product->className() == typeName(*input.type.info) && !input.type.accepts(*product->record().type))
          error << "\nThe input has one, but this job has no dictionary to read it with.";
        if (place.empty() && input.type.accepts(*product->record().type))
          ofType.push_back(tagOf(*product));
      }
      constexpr std::size_t listed = 20;
      if (std::ranges::count(ofType, input.tag.encode()) > 0)
        error << "\nThe job has it, but without consumes() a module sees only what precedes it on its Path.";
      else
        error << didYouMean(input.tag.encode(), ofType);
      if (!ofType.empty())
        error << "\nProducts of that type: " << join(ofType, ", ", listed) << '.';
      if (!underLabel.empty())
        error << "\nProducts with that label: " << join(underLabel, ", ", listed) << '.';
      if (ofType.empty() && underLabel.empty())
        error << "\nThe job has " << (all.empty() ? "no products from other modules" : join(all, ", ", listed)) << '.';
    }
  }  // namespace

  bool convertPointer(std::type_info const& from, std::type_info const& to, void const*& pointer) {
    // The runtime's function takes no constant, though it only adds an offset.
    void* address = const_cast<void*>(pointer);
    bool const converts = to.__do_catch(&from, &address, 1);
    pointer = address;
    return converts;
  }

  bool WantedType::accepts(ProductType const& type) const {
    if (!viewOf)
      return *info == *type.info;
    void const* none = nullptr;
    return type.elementInfo && convertPointer(*type.elementInfo, *viewOf, none);
  }

  bool Input::matches(edm::ProductDescription const& candidate, std::string const& currentProcess) const {
    auto const& relative =
        candidate.processName() == currentProcess ? edm::InputTag::kCurrentProcess : edm::InputTag::kSkipCurrentProcess;
    return candidate.branchType() == branch && candidate.productInstanceName() == tag.instance() &&
           candidate.moduleLabel() == tag.label() &&
           (tag.process().empty() || tag.process() == relative || tag.process() == candidate.processName()) &&
           type.accepts(*candidate.record().type);
  }

  std::vector<Element> Input::elementsOf(void const* collection) const {
    ProductType const& stored = *product->record().type;
    std::vector<Element> elements;
    stored.listElements(collection, product->productID(), elements);
    if (*stored.elementInfo != *type.viewOf)
      for (auto& element : elements)
        convertPointer(*stored.elementInfo, *type.viewOf, element.address);
    return elements;
  }

  std::shared_ptr<cms::Exception> whyNotFound(Input const* input) {
    if (!input)
      return std::make_shared<edm::Exception>(edm::errors::InvalidReference, "this Handle was never filled.");
    auto error = std::make_shared<edm::Exception>(edm::errors::ProductNotFound);
    *error << "No " << typeName(*input->type.info) << " with the tag '" << input->tag.encode() << "' is in this "
           << nameOf(input->branch) << '.';
    if (!input->whyMissing.empty())
      *error << '\n' << input->whyMissing;
    else if (input->product && input->product->record().isColumn)
      *error
          << "\nThe input file lacks that column, or holds a null there. Use getHandle, and test whether it is valid.";
    else if (input->product)
      *error << "\nModule '" << input->product->moduleLabel()
             << "' declares it, but has not put it: a filter kept it from running, or it ran and put nothing.";
    else if (input->catalog)
      describeAlternatives(*input, *error);
    return error;
  }

  void throwNotFound(Input const* input) {
    whyNotFound(input)->raise();
    __builtin_unreachable();
  }

}  // namespace septum::internal
