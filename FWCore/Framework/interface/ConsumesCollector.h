#pragma once

#include <string>
#include <utility>

#include "FWCore/Framework/interface/detail/Declarations.h"

namespace edm {

  /// The type of a product that is consumed with an untyped token.
  class TypeToGet {
  public:
    explicit TypeToGet(TypeID const& type) : type_(type) {}
    template <class T>
    static TypeToGet make() {
      return TypeToGet(TypeID(typeid(T)));
    }
    TypeID const& type() const { return type_; }

  private:
    TypeID type_;
  };

  /// Declares what a module reads. Modules have these calls themselves, and hand a collector to their helpers.
  class ConsumesCollector {
  public:
    explicit ConsumesCollector(septum::internal::Declarations& declarations) : declarations_(&declarations) {}

    template <class T, BranchType branch = InEvent>
    EDGetTokenT<T> consumes(InputTag const& tag) const {
      return consumes<branch>(tag);
    }
    template <BranchType branch = InEvent>
    [[nodiscard]] septum::internal::PendingInput consumes(InputTag const& tag) const {
      return {*declarations_, tag, branch};
    }
    template <BranchType branch = InEvent>
    EDGetToken consumes(TypeToGet const& type, InputTag const& tag) const {
      return EDGetToken(declarations_->input({&type.type().typeInfo()}, tag, branch));
    }
    /// As `consumes`, but an input file may lack it. The handle is then invalid.
    template <class T, BranchType branch = InEvent>
    EDGetTokenT<T> mayConsume(InputTag const& tag) const {
      return EDGetTokenT<T>(
          declarations_->optional(declarations_->input(septum::internal::wantedType<T>, tag, branch)));
    }
    template <class T, BranchType branch = InEvent>
    void consumesMany() const {
      static_assert(sizeof(T) == 0, "consumesMany is not supported: use edm::GetterOfProducts.");
    }

    template <class T, class Record, Transition transition = Transition::Event>
    ESGetToken<T, Record> esConsumes(ESInputTag const& tag = {}) const {
      return esConsumes<transition>(tag);
    }
    template <Transition transition = Transition::Event>
    [[nodiscard]] septum::internal::PendingCondition esConsumes(ESInputTag const& tag = {}) const {
      return {*declarations_, tag, transition};
    }

  private:
    friend septum::internal::Declarations& declarationsOf(ConsumesCollector const& module) {
      return *module.declarations_;
    }

    septum::internal::Declarations* declarations_;
  };

  /// Declares what a module puts.
  class ProducesCollector {
  public:
    explicit ProducesCollector(septum::internal::Declarations& declarations) : declarations_(&declarations) {}

    template <class T, Transition transition = Transition::Event>
    septum::internal::DeclaredOutput<T> produces(std::string const& instance = {}) const {
      return {produces<transition>(instance).template produces<T>()};
    }
    /// The old spelling: a lumi or run product is put at its end.
    template <class T, BranchType branch>
    septum::internal::DeclaredOutput<T> produces(std::string const& instance = {}) const {
      using enum Transition;
      return produces<T, (branch == InEvent ? Event : branch == InLumi ? EndLuminosityBlock : EndRun)>(instance);
    }
    template <Transition transition = Transition::Event>
    [[nodiscard]] septum::internal::PendingOutput produces(std::string const& instance = {}) const {
      return {*declarations_, instance, transition};
    }

  private:
    septum::internal::Declarations* declarations_;
  };

}  // namespace edm
