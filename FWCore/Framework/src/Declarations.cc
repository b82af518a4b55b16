#include "FWCore/Framework/interface/detail/Declarations.h"

#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  Declarations::Declarations(edm::ModuleDescription description) : description_(std::move(description)) {}

  Declarations::~Declarations() = default;

  bool Declarations::repeats(char const* call) const {
    if (isClosed_)
      throw edm::Exception(edm::errors::LogicError) << call << "() may be called only in the module's constructor.";
    return isRepeating_;
  }

  void Declarations::requireSame(bool same) const {
    if (!same)
      throw edm::Exception(edm::errors::LogicError)
          << "The copies of the stream module '" << description_.moduleLabel()
          << "' must all consume and produce the same things, in the same order.";
  }

  TokenIndex Declarations::input(WantedType type, edm::InputTag const& tag, edm::BranchType branch) {
    if (!repeats("consumes")) {
      inputs_.push_back({type, tag, branch});
      return TokenIndex(inputs_.size() - 1);
    }
    unsigned const index = repeatedInputs_++;
    requireSame(index < inputs_.size() && *inputs_[index].type.info == *type.info && inputs_[index].tag == tag);
    return TokenIndex(index);
  }

  TokenIndex Declarations::optional(TokenIndex input) {
    inputs_[Token(input).index()].isOptional = true;
    return input;
  }

  TokenIndex Declarations::output(ProductType const& type, std::string const& instance, edm::Transition transition) {
    auto const isSame = [&](edm::ProductDescription const& other) {
      return other.productInstanceName() == instance && *other.record().type->info == *type.info &&
             other.branchType() == branchOf(transition) && other.record().age == 0;
    };
    if (repeats("produces")) {
      requireSame(repeatedOutputs_ < outputs_.size() && isSame(outputs_[repeatedOutputs_]));
      return TokenIndex(repeatedOutputs_++);
    }
    for (auto const& other : outputs_)
      if (isSame(other))
        throw edm::Exception(edm::errors::LogicError)
            << "produces<" << typeName(*type.info) << ">(\"" << instance << "\") is declared twice.";
    auto const& module = description_;
    outputs_.emplace_back(ProductRecord{
        {&type, transition}, module.id(), module.moduleLabel(), instance, module.processName(), module.moduleName()});
    return TokenIndex(outputs_.size() - 1);
  }

  TokenIndex Declarations::earlierOutput(ProductRecord record) {
    repeats("produces");
    record.producer = description_.id();
    outputs_.emplace_back(std::move(record));
    return TokenIndex(outputs_.size() - 1);
  }

  ConditionRequest const& Declarations::condition(ConditionRequest request) {
    if (!repeats("esConsumes"))
      return *conditions_.emplace_back(std::make_unique<ConditionRequest>(std::move(request)));
    requireSame(repeatedConditions_ < conditions_.size() && *conditions_[repeatedConditions_]->type == *request.type);
    return *conditions_[repeatedConditions_++];
  }

  void Declarations::watchProducts(Watcher watcher) {
    // Each copy's watcher runs, and declares inputs of its own.
    repeats("callWhenNewProductsRegistered");
    watchers_.push_back(std::move(watcher));
  }

  void Declarations::useResource(std::string const& name) { resources_.push_back(name); }

  // Not inline, since each kind of span adds a percent to the time that a plugin takes to compile.
  std::span<Input const> Declarations::inputs() const { return inputs_; }
  std::span<edm::ProductDescription const> Declarations::outputs() const { return outputs_; }
  std::span<std::unique_ptr<ConditionRequest> const> Declarations::conditions() const { return conditions_; }
  std::span<Declarations::Watcher const> Declarations::watchers() const { return watchers_; }
  std::span<std::string const> Declarations::resources() const { return resources_; }
  std::span<Input> Declarations::inputs() { return inputs_; }
  std::span<edm::ProductDescription> Declarations::outputs() { return outputs_; }

  void Declarations::setRepeating(bool isRepeating) {
    isRepeating_ = isRepeating;
    repeatedInputs_ = repeatedOutputs_ = repeatedConditions_ = 0;
  }

  void Declarations::close() {
    isClosed_ = true;
    ports_.inputCount = static_cast<unsigned>(inputs_.size());
    ports_.outputCount = static_cast<unsigned>(outputs_.size());
  }

  void Declarations::connect(unsigned const* inputCells, ProductPlace const* outputPlaces) {
    ports_.inputCells = inputCells;
    ports_.outputs = outputPlaces;
  }

  void Declarations::allowUndeclared(UndeclaredInputs const& finder, std::span<Input const> visible) {
    undeclared_ = &finder;
    inputs_.insert(inputs_.end(), visible.begin(), visible.end());
  }

  void Declarations::forgetWatchers() { watchers_.clear(); }

}  // namespace septum::internal
