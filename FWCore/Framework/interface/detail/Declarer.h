#pragma once

#include <string>
#include <type_traits>
#include <utility>

#include "FWCore/Framework/interface/ESGetToken.h"
#include "FWCore/Framework/interface/detail/ModuleState.h"
#include "FWCore/Utilities/interface/Tokens.h"

namespace septum::internal {

  /// Records what one copy of a module declares.
  class Declarer {
  public:
    /// Takes the state of the thread's ConstructionScope; a module that is made by hand gets a state of its own.
    Declarer();
    Declarer(Declarer const&) = delete;
    Declarer& operator=(Declarer const&) = delete;
    ~Declarer();

    TokenIndex input(WantedType type, edm::InputTag const& tag, edm::BranchType branch);
    /// Says of an input that a file may lack it, and returns the same index.
    TokenIndex optional(TokenIndex input);
    TokenIndex output(ProductType const& type, std::string const& instance, edm::Transition transition);
    /// For a source: a product that an earlier process made, under the names and id that it had there.
    TokenIndex earlierOutput(ProductRecord record);
    ConditionRequest const& condition(ConditionRequest request);
    void watchProducts(std::function<void(edm::ProductDescription const&)> watcher);

    ModuleState& state() const { return *state_; }

  private:
    bool repeats(char const* call) const;
    void requireSame(bool same) const;

    ModuleState* state_;
    std::unique_ptr<ModuleState> ownState_;
    unsigned inputs_ = 0, outputs_ = 0, conditions_ = 0;
  };

  // These wait for the token that they initialise to tell them the type.

  struct PendingInput {
    template <class T>
    edm::EDGetTokenT<T> consumes() const {
      return edm::EDGetTokenT<T>(declarer.input(wantedType<T>, tag, branch));
    }

    Declarer& declarer;
    edm::InputTag tag;
    edm::BranchType branch;
  };

  struct PendingOutput {
    template <class T>
    edm::EDPutTokenT<T> produces() const {
      announceType<T>();
      return edm::EDPutTokenT<T>(declarer.output(productTypeOf<T>, instance, transition));
    }

    Declarer& declarer;
    std::string instance;
    edm::Transition transition;
  };

  struct PendingCondition {
    template <class T, class Record>
    edm::ESGetToken<T, Record> esConsumes() const {
      using Chosen =
          typename std::conditional_t<std::is_same_v<Record, edm::DefaultRecord>,
                                      edm::eventsetup::data_default_record_trait<T>, std::type_identity<Record>>::type;
      return edm::ESGetToken<T, Record>(declarer.condition({&typeid(T), &Chosen::septumType(), tag, transition}));
    }

    Declarer& declarer;
    edm::ESInputTag tag;
    edm::Transition transition;
  };

  /// What `produces<T>` returns: a token, on which old code calls `setBranchAlias`.
  template <class T>
  struct DeclaredOutput : edm::EDPutTokenT<T> {
    DeclaredOutput const& setBranchAlias(std::string const&) const { return *this; }
  };

}  // namespace septum::internal
