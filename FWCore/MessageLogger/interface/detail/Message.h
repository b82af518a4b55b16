#pragma once

#include <ostream>
#include <string_view>
#include <utility>

// fmt 11 moved its light core to base.h, and some later versions make core.h include everything.
#if __has_include(<fmt/base.h>)
#include <fmt/base.h>
#else
#include <fmt/core.h>
#endif

#include "FWCore/MessageLogger/interface/detail/Severity.h"

namespace septum::internal {

  // One message while it is written. Its destinations are chosen first, so that a hidden one is never formatted.
  class Message {
  public:
    // `file` and `line`, when given, go into the header.
    Message(Severity severity, bool verbatim, std::string_view category, char const* file, int line);
    Message(Message&& other) noexcept : text_{std::exchange(other.text_, nullptr)} {}
    Message& operator=(Message other) noexcept {
      std::swap(text_, other.text_);
      return *this;
    }
    ~Message() {
      if (text_ != nullptr) {
        send();
      }
    }

    // Null if no destination shows the message.
    std::ostream* text() const { return text_; }
    void appendFormatted(fmt::string_view format, fmt::format_args arguments);

  private:
    void send() noexcept;

    std::ostream* text_ = nullptr;
  };

  // Whether some message of this severity from the calling module could be shown.
  bool isEnabled(Severity severity);

  // Stands in for a debug message that was compiled out; only ever named in code that does not run.
  struct NoMessage {
    template <class T>
    NoMessage operator<<(T const&) const {
      return {};
    }
    NoMessage operator<<(std::ostream& (*)(std::ostream&)) const { return {}; }
    template <class... Args>
    NoMessage format(Args const&...) const {
      return {};
    }
    template <class F>
    NoMessage log(F const&) const {
      return {};
    }
  };

}  // namespace septum::internal
