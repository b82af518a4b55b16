#pragma once

#include <compare>
#include <cstdint>
#include <iosfwd>
#include <string>

namespace edm {
  /// A digest of the tracked part of a ParameterSet: the same for equal sets, in every job.
  class ParameterSetID {
  public:
    ParameterSetID() = default;
    explicit ParameterSetID(std::uint64_t digest) : digest_{digest} {}

    bool isValid() const { return digest_ != 0; }
    void reset() { digest_ = 0; }
    /// Sixteen hexadecimal digits.
    std::string compactForm() const;

    auto operator<=>(ParameterSetID const&) const = default;

  private:
    std::uint64_t digest_ = 0;
  };

  std::ostream& operator<<(std::ostream&, ParameterSetID const&);
}  // namespace edm
