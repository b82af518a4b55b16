#pragma once

namespace septum::internal {

  enum class TokenIndex : unsigned int {};

  /// A position in a module's list of inputs or outputs.
  class Token {
  public:
    constexpr Token() = default;
    constexpr explicit Token(TokenIndex index) : index_(static_cast<unsigned int>(index)) {}
    constexpr unsigned int index() const { return index_; }
    constexpr bool isUninitialized() const { return index_ == ~0U; }

  private:
    unsigned int index_ = ~0U;
  };

  template <class Declaration, class T>
  concept DeclaresInput = requires(Declaration declaration) { declaration.template consumes<T>(); };

  template <class Declaration, class T>
  concept DeclaresOutput = requires(Declaration declaration) { declaration.template produces<T>(); };

}  // namespace septum::internal
