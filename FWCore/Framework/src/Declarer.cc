#include "FWCore/Framework/interface/detail/Declarer.h"

#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    thread_local ModuleState* underConstruction = nullptr;
  }

  ConstructionScope::ConstructionScope(ModuleState& state) { underConstruction = &state; }

  ConstructionScope::~ConstructionScope() { underConstruction = nullptr; }

  Declarer::Declarer() : state_(std::exchange(underConstruction, nullptr)) {
    if (!state_) {
      ownState_ = std::make_unique<ModuleState>();
      state_ = ownState_.get();
    }
  }

  Declarer::~Declarer() = default;

  bool Declarer::repeats(char const* call) const {
    if (!state_->acceptsDeclarations)
      throw edm::Exception(edm::errors::LogicError) << call << "() may be called only in the module's constructor.";
    return state_->repeatsDeclarations;
  }

  void Declarer::requireSame(bool same) const {
    if (!same)
      throw edm::Exception(edm::errors::LogicError)
          << "The copies of the stream module '" << state_->description.moduleLabel()
          << "' must all consume and produce the same things, in the same order.";
  }

  TokenIndex Declarer::input(WantedType type, edm::InputTag const& tag, edm::BranchType branch) {
    auto& inputs = state_->inputs;
    if (!repeats("consumes")) {
      inputs.push_back({type, tag, branch});
      return TokenIndex(inputs.size() - 1);
    }
    requireSame(inputs_ < inputs.size() && *inputs[inputs_].type.info == *type.info && inputs[inputs_].tag == tag);
    return TokenIndex(inputs_++);
  }

  TokenIndex Declarer::optional(TokenIndex input) {
    state_->inputs[Token(input).index()].isOptional = true;
    return input;
  }

  TokenIndex Declarer::output(ProductType const& type, std::string const& instance, edm::Transition transition) {
    auto& outputs = state_->outputs;
    auto const isSame = [&](edm::ProductDescription const& other) {
      return other.productInstanceName() == instance && *other.septumRecord.type->info == *type.info &&
             other.branchType() == branchOf(transition) && other.septumRecord.age == 0;
    };
    if (repeats("produces")) {
      requireSame(outputs_ < outputs.size() && isSame(outputs[outputs_]));
      return TokenIndex(outputs_++);
    }
    if (!state_->isSource && instance.find_first_of("_:") != std::string::npos)
      throw edm::Exception(edm::errors::Configuration)
          << "The instance name '" << instance << "' may hold no underscore or colon: they separate the parts of a "
          << "product's name.";
    for (auto const& other : outputs)
      if (isSame(other))
        throw edm::Exception(edm::errors::LogicError)
            << "produces<" << typeName(*type.info) << ">(\"" << instance << "\") is declared twice.";
    auto const& module = state_->description;
    outputs.emplace_back(ProductRecord{
        {&type, transition}, module.id(), module.moduleLabel(), instance, module.processName(), module.moduleName()});
    return TokenIndex(outputs.size() - 1);
  }

  TokenIndex Declarer::earlierOutput(ProductRecord record) {
    repeats("produces");
    record.producer = state_->description.id();
    state_->outputs.emplace_back(std::move(record));
    return TokenIndex(state_->outputs.size() - 1);
  }

  ConditionRequest const& Declarer::condition(ConditionRequest request) {
    auto& conditions = state_->conditions;
    if (!repeats("esConsumes"))
      return *conditions.emplace_back(std::make_unique<ConditionRequest>(std::move(request)));
    requireSame(conditions_ < conditions.size() && *conditions[conditions_]->type == *request.type);
    return *conditions[conditions_++];
  }

  void Declarer::watchProducts(std::function<void(edm::ProductDescription const&)> watcher) {
    // Each copy's watcher runs, and declares inputs of its own.
    repeats("callWhenNewProductsRegistered");
    state_->productWatchers.push_back(std::move(watcher));
  }

}  // namespace septum::internal
