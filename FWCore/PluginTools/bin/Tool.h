#pragma once

#include <getopt.h>

#include <cstdio>
#include <string>
#include <vector>

#include "FWCore/Utilities/interface/Exception.h"

// What the three programs share. They use getopt_long, as every first build waits for them to compile.
namespace septum::internal {
  struct UsageError {
    std::string message;
  };

  /// Calls `onOption(letter, argument)` for each option, and returns the other arguments.
  /// Every option has its `val` as a short form.
  template <class OnOption>
  std::vector<std::string> parseOptions(int argc, char** argv, std::vector<option> options, OnOption onOption) {
    std::string letters;
    for (auto const& known : options) {
      letters += static_cast<char>(known.val);
      letters += known.has_arg == required_argument ? ":" : "";
    }
    options.push_back({});
    for (int letter = 0; (letter = getopt_long(argc, argv, letters.c_str(), options.data(), nullptr)) != -1;) {
      if (letter == '?') {
        throw UsageError{};  // getopt_long has named the option.
      }
      onOption(letter, optarg != nullptr ? optarg : "");
    }
    return {argv + optind, argv + argc};
  }

  inline void print(std::string const& text, std::FILE* stream = stdout) {
    std::fwrite(text.data(), 1, text.size(), stream);
  }

  inline std::string fileName(std::string const& path) { return path.substr(path.rfind('/') + 1); }

  /// The whole of `main`: answers `--help`, and turns any exception into a message and exit code 1.
  inline int runTool(int argc, char** argv, char const* usage, void (*tool)(int, char**)) {
    auto const prefix = fileName(argv[0]) + ": ";
    try {
      for (std::string const argument : std::vector<char const*>{argv + 1, argv + argc}) {
        if (argument == "-h" || argument == "--help") {
          print(usage);
          return 0;
        }
      }
      tool(argc, argv);
      return 0;
    } catch (UsageError const& error) {
      print((error.message.empty() ? "" : prefix + error.message + '\n') + usage, stderr);
    } catch (cms::Exception const& error) {
      auto text = prefix + error.message() + '\n';
      for (auto const& line : error.context()) {
        text += "  " + line + '\n';
      }
      print(text, stderr);
    } catch (std::exception const& error) {
      print(prefix + error.what() + '\n', stderr);
    }
    return 1;
  }
}  // namespace septum::internal
