#pragma once

#include <utility>

#include "FWCore/Utilities/interface/detail/Token.h"

namespace edm {

  /// What `consumes<T>` returns: it stands for one input of the module that declared it.
  template <class T>
  class EDGetTokenT : public septum::internal::Token {
  public:
    constexpr EDGetTokenT() = default;
    constexpr explicit EDGetTokenT(septum::internal::TokenIndex index) : Token(index) {}
    /// From `consumes(tag)`.
    template <septum::internal::DeclaresInput<T> Declaration>
    EDGetTokenT(Declaration&& declaration) : EDGetTokenT(declaration.template consumes<T>()) {}
  };

  class EDGetToken : public septum::internal::Token {
  public:
    constexpr EDGetToken() = default;
    constexpr explicit EDGetToken(septum::internal::TokenIndex index) : Token(index) {}
    template <class T>
    constexpr EDGetToken(EDGetTokenT<T> token) : Token(token) {}
  };

  /// What `produces<T>` returns: it stands for one output of the module that declared it.
  template <class T>
  class EDPutTokenT : public septum::internal::Token {
  public:
    constexpr EDPutTokenT() = default;
    constexpr explicit EDPutTokenT(septum::internal::TokenIndex index) : Token(index) {}
    /// From `produces()`.
    template <septum::internal::DeclaresOutput<T> Declaration>
    EDPutTokenT(Declaration&& declaration) : EDPutTokenT(declaration.template produces<T>()) {}
  };

  class EDPutToken : public septum::internal::Token {
  public:
    constexpr EDPutToken() = default;
    constexpr explicit EDPutToken(septum::internal::TokenIndex index) : Token(index) {}
    template <class T>
    constexpr EDPutToken(EDPutTokenT<T> token) : Token(token) {}
  };

}  // namespace edm
