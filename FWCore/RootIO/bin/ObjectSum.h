#pragma once

#include <string>
#include <vector>

#include "FWCore/RootIO/bin/Choices.h"
#include "FWCore/RootIO/bin/StoredObject.h"
#include "FWCore/RootIO/bin/Totals.h"

namespace septum::internal::merging {

  /// The parts of one object that fits in memory, merged one by one. All methods throw Refusal.
  class ObjectSum {
  public:
    ObjectSum(StoredObject first, std::string path, Choices& choices);

    void add(StoredObject const& part);
    /// Whether there are several parts, and neither --add nor --same names it.
    bool isUndecided() const { return parts_ > 1 && choice_ == Choice::None; }
    /// After the last part.
    StoredObject const& finish();
    /// Checks what has been written against the parts.
    void check(StoredObject const& written) const;

  private:
    enum class Method { Same, Histogram, Numbers, Members, OwnMerge };

    Method chooseMethod() const;
    void addMembers(TCollection const& members);
    void mergeByClass(StoredObject const& part);

    StoredObject sum_;
    std::string path_;
    Choices* choices_;
    Choice choice_;
    Method method_;
    std::string firstBytes_;
    std::size_t parts_ = 1;
    bool differs_ = false;
    Totals totals_;
    std::vector<ObjectSum> members_;
  };

}  // namespace septum::internal::merging
