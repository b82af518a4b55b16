#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "FWCore/Framework/interface/ESGetToken.h"
#include "FWCore/Framework/interface/detail/Input.h"
#include "FWCore/Framework/interface/detail/ProductStore.h"
#include "FWCore/Utilities/interface/ModuleDescription.h"
#include "FWCore/Utilities/interface/Tokens.h"

namespace septum::internal {

  /// Answers a `getByLabel` for which there was no `consumes`. Any thread may ask.
  class UndeclaredInputs {
  public:
    virtual ~UndeclaredInputs() = default;
    /// The answer lives as long as the store's products.
    virtual Input const& find(WantedType type, edm::InputTag const& tag, ProductStore& store) const = 0;
  };

  /// What one module has declared. Its first copy adds to this, and any others must declare the same.
  class Declarations {
  public:
    using Watcher = std::function<void(edm::ProductDescription const&)>;

    explicit Declarations(edm::ModuleDescription description);
    Declarations(Declarations const&) = delete;
    Declarations& operator=(Declarations const&) = delete;
    ~Declarations();

    TokenIndex input(WantedType type, edm::InputTag const& tag, edm::BranchType branch);
    /// Says of an input that a file may lack it, and returns the same index.
    TokenIndex optional(TokenIndex input);
    TokenIndex output(ProductType const& type, std::string const& instance, edm::Transition transition);
    /// For a source: a product that an earlier process made, under the names and id that it had there.
    TokenIndex earlierOutput(ProductRecord record);
    ConditionRequest const& condition(ConditionRequest request);
    void watchProducts(Watcher watcher);
    void useResource(std::string const& name);
    void limitConcurrency(unsigned calls) { concurrencyLimit_ = calls; }

    edm::ModuleDescription const& description() const { return description_; }
    Input const& inputAt(unsigned index) const { return inputs_[index]; }
    edm::ProductDescription const& outputAt(unsigned index) const { return outputs_[index]; }
    /// The first `ports().inputCount` have tokens; the rest is what it may read undeclared.
    std::span<Input const> inputs() const;
    std::span<edm::ProductDescription const> outputs() const;
    std::span<std::unique_ptr<ConditionRequest> const> conditions() const;
    std::span<Watcher const> watchers() const;
    std::span<std::string const> resources() const;
    /// How many calls may overlap; 0 for any number.
    unsigned concurrencyLimit() const { return concurrencyLimit_; }
    Ports const& ports() const { return ports_; }
    /// Null unless it is a legacy module.
    UndeclaredInputs const* undeclaredInputs() const { return undeclared_; }

    // For planning, in this order.

    /// While this is set, what is declared is compared with what is there, from its beginning.
    void setRepeating(bool isRepeating);
    std::span<Input> inputs();
    std::span<edm::ProductDescription> outputs();
    /// Refuses any further declaration.
    void close();
    void connect(unsigned const* inputCells, ProductPlace const* outputPlaces);
    void allowUndeclared(UndeclaredInputs const& finder, std::span<Input const> visible);
    /// They may point into the module's copies.
    void forgetWatchers();

  private:
    bool repeats(char const* call) const;
    void requireSame(bool same) const;

    Ports ports_{this};
    std::vector<edm::ProductDescription> outputs_;
    std::vector<Input> inputs_;
    std::vector<std::unique_ptr<ConditionRequest>> conditions_;
    std::vector<std::string> resources_;
    std::vector<Watcher> watchers_;
    UndeclaredInputs const* undeclared_ = nullptr;
    edm::ModuleDescription description_;
    unsigned concurrencyLimit_ = 0;
    bool isRepeating_ = false, isClosed_ = false;
    unsigned repeatedInputs_ = 0, repeatedOutputs_ = 0, repeatedConditions_ = 0;
  };

  // These wait for the token that they initialise to tell them the type.

  struct PendingInput {
    template <class T>
    edm::EDGetTokenT<T> consumes() const {
      return edm::EDGetTokenT<T>(declarations.input(wantedType<T>, tag, branch));
    }

    Declarations& declarations;
    edm::InputTag tag;
    edm::BranchType branch;
  };

  struct PendingOutput {
    template <class T>
    edm::EDPutTokenT<T> produces() const {
      [[maybe_unused]] auto const* const announced = announceType<T>();
      return edm::EDPutTokenT<T>(declarations.output(productTypeOf<T>, instance, transition));
    }

    Declarations& declarations;
    std::string instance;
    edm::Transition transition;
  };

  struct PendingCondition {
    template <class T, class Record>
    edm::ESGetToken<T, Record> esConsumes() const {
      using Chosen =
          typename std::conditional_t<std::is_same_v<Record, edm::DefaultRecord>,
                                      edm::eventsetup::data_default_record_trait<T>, std::type_identity<Record>>::type;
      return edm::ESGetToken<T, Record>(declarations.condition({&typeid(T), &recordTypeOf<Chosen>(), tag, transition}));
    }

    Declarations& declarations;
    edm::ESInputTag tag;
    edm::Transition transition;
  };

  /// What `produces<T>` returns: a token, on which old code calls `setBranchAlias`.
  template <class T>
  struct DeclaredOutput : edm::EDPutTokenT<T> {
    DeclaredOutput const& setBranchAlias(std::string const&) const { return *this; }
  };

}  // namespace septum::internal
