#pragma once

#include <string>

namespace adlpeer {

  /// Each letter of `queries` is a digit from 1 to 8. All run in one pass.
  void runQueries(std::string const& queries, std::string const& input, std::string const& output);

  // Each writes the tree `Events` again, with ROOT's default compression.
  void copyToTree(std::string const& input, std::string const& output);
  void copyToNTuple(std::string const& input, std::string const& output);

}  // namespace adlpeer
