#include "FWCore/Framework/interface/detail/ProductAccess.h"

#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    std::string describe(std::type_info const& type, std::string const& instance) {
      return typeName(type) + (instance.empty() ? "" : " with the instance name '" + instance + "'");
    }

    std::string describe(ProductRecord const& output) { return describe(*output.type->info, output.instance); }
  }  // namespace

  Input const& ProductAccess::inputOf(Token token, std::type_info const& type) const {
    Input const& input = inputOf(token);
    if (*input.type.info != type)
      throw cms::Exception("TypeMismatch") << "A token that was declared for " << typeName(*input.type.info)
                                           << " is used to get " << typeName(type) << '.';
    return input;
  }

  Input const& ProductAccess::inputOf(WantedType type, edm::InputTag const& tag) const {
    for (unsigned i = 0; i < ports_->inputCount; ++i) {
      Input const& input = ports_->module->inputs()[i];
      if (input.branch == store_->branch && *input.type.info == *type.info && input.tag == tag)
        return input;
    }
    if (auto const* const undeclared = ports_->module->undeclaredInputs())
      return undeclared->find(type, tag, *store_);
    throw cms::Exception("GetByLabelWithoutRegistration")
        << "getByLabel asks for " << typeName(*type.info) << " '" << tag.encode()
        << "', which the module did not declare. Call consumes<" << typeName(*type.info)
        << ">(tag) in its constructor.";
  }

  void ProductAccess::refuseInput(Token token) const {
    if (token.isUninitialized())
      throw cms::Exception("BadToken") << "The token is uninitialized: give it the result of consumes().";
    if (token.index() >= ports_->inputCount)
      throw cms::Exception("BadToken") << "The token belongs to another module.";
    constexpr char const* branches[] = {"InEvent", "InLumi", "InRun"};
    Input const& input = ports_->module->inputs()[token.index()];
    throw cms::Exception("BranchTypeMismatch")
        << "The token for '" << input.tag.encode() << "' was declared edm::" << branches[input.branch]
        << ", but is used as edm::" << branches[store_->branch] << '.';
  }

  unsigned ProductAccess::outputNamed(std::type_info const& type, std::string const& instance) const {
    auto const outputs = ports_->module->outputs();
    for (unsigned i = 0; i < outputs.size(); ++i)
      if (*outputs[i].record().type->info == type && outputs[i].productInstanceName() == instance &&
          outputs[i].branchType() == store_->branch)
        return i;
    std::vector<std::string> declared;
    for (auto const& output : outputs)
      declared.push_back(describe(output.record()) + " at " + nameOf(output.record().transition));
    throw edm::Exception(edm::errors::InsertFailure)
        << "The module puts " << describe(type, instance) << " at " << nameOf(transition_)
        << " without having declared it with produces(). It declared "
        << (declared.empty() ? "nothing" : join(declared, "; ")) << '.';
  }

  unsigned ProductAccess::outputOf(Token token, std::type_info const& type) const {
    if (token.index() >= ports_->outputCount)
      refuseOutput(token.index());
    ProductRecord const& output = ports_->module->outputs()[token.index()].record();
    if (*output.type->info != type)
      throw edm::Exception(edm::errors::InsertFailure)
          << "A token that was declared for " << describe(output) << " is used to put " << typeName(type) << '.';
    return token.index();
  }

  void ProductAccess::refuseOutput(unsigned index) const {
    edm::Exception error(edm::errors::InsertFailure);
    if (index >= ports_->outputCount)
      throw error << "The token is not one of this module's: give it the result of produces().";
    ProductRecord const& output = ports_->module->outputs()[index].record();
    if (output.transition != transition_)
      throw error << describe(output) << " was declared for edm::Transition::" << nameOf(output.transition)
                  << ", but is put at " << nameOf(transition_) << '.';
    throw error << describe(output) << " is put twice.";
  }

  void ProductAccess::refuseNull(ProductPlace const& place) const {
    ProductRecord const& output = ports_->module->outputs()[&place - ports_->outputs].record();
    throw edm::Exception(edm::errors::NullPointerError) << "A null pointer is put for " << describe(output) << '.';
  }

}  // namespace septum::internal
