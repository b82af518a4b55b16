#pragma once

#include <compare>
#include <iosfwd>

namespace edm {

  /// Tells a product from the others of its event, in every job that has it. The two numbers mean nothing apart.
  class ProductID {
  public:
    constexpr ProductID() = default;
    constexpr ProductID(unsigned int processIndex, unsigned int productIndex)
        : process_(processIndex), product_(productIndex) {}

    constexpr unsigned int processIndex() const { return process_; }
    constexpr unsigned int productIndex() const { return product_; }
    constexpr unsigned int id() const { return product_; }
    constexpr bool isValid() const { return product_ != 0; }
    auto operator<=>(ProductID const&) const = default;

  private:
    unsigned int process_ = 0;
    unsigned int product_ = 0;
  };

  std::ostream& operator<<(std::ostream& out, ProductID const& id);

}  // namespace edm
