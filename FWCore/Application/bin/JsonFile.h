#pragma once

#include <fstream>
#include <nlohmann/json.hpp>
#include <string>

#include "FWCore/Files/interface/StagedFile.h"

namespace septum::internal {

  using Json = nlohmann::ordered_json;

  /// Bytes that are not UTF-8, as a file's name may hold, become U+FFFD.
  std::string toText(Json const& value, int indentation = -1);

  /// A file that gets its name only when it is complete. Since it is written for a failed job too, and a slip on the
  /// command line may name a configuration or an input, it replaces only JSON. All methods throw edm::Exception.
  class JsonFile {
  public:
    explicit JsonFile(std::string const& name);

    /// Creates the temporary file at the first call.
    std::ostream& stream();
    void commit();

  private:
    void refuseToReplaceOtherFile() const;

    StagedFile staged_;
    std::string path_;
    std::ofstream stream_;
  };

}  // namespace septum::internal
