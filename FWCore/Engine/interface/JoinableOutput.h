#pragma once

namespace edm {
  class ProductDescription;
}

namespace septum::internal {

  /// A second base class for an output module whose files `septum merge` joins.
  class JoinableOutput {
  public:
    /// Whether joining combines the values that two files hold for one run or lumi.
    virtual bool canMerge(edm::ProductDescription const& product) const = 0;

  protected:
    ~JoinableOutput() = default;
  };

}  // namespace septum::internal
