#pragma once

#include <ostream>
#include <string>
#include <string_view>
#include <utility>

#include "FWCore/MessageLogger/interface/detail/Message.h"

namespace edm {

  namespace level {
    template <septum::internal::Severity S>
    struct Level {
      static constexpr auto severity = S;
    };
    using Debug = Level<septum::internal::Severity::debug>;
    using Info = Level<septum::internal::Severity::info>;
    using FwkInfo = Level<septum::internal::Severity::fwkInfo>;
    using Warning = Level<septum::internal::Severity::warning>;
    using Error = Level<septum::internal::Severity::error>;
    using System = Level<septum::internal::Severity::system>;
  }  // namespace level

  // Collects one message and emits it whole when destroyed. A verbatim message has no header or trailer.
  template <class Level, bool Verbatim>
  class Log {
  public:
    explicit Log(std::string_view category, char const* file = nullptr, int line = 0)
        : message_{Level::severity, Verbatim, category, file, line} {}

    template <class T>
    Log& operator<<(T const& value) {
      if (auto* text = message_.text()) {
        *text << value;
      }
      return *this;
    }

    // std::endl and its kin are templates, from which the overload above cannot deduce a type.
    Log& operator<<(std::ostream& (*manipulator)(std::ostream&)) {
      if (auto* text = message_.text()) {
        manipulator(*text);
      }
      return *this;
    }

    template <class... Args>
    Log& format(fmt::format_string<Args...> pattern, Args&&... arguments) {
#if FMT_VERSION >= 100000
      return vformat(pattern.get(), fmt::make_format_args(arguments...));
#else
      return vformat(pattern, fmt::make_format_args(arguments...));
#endif
    }

    Log& vformat(fmt::string_view pattern, fmt::format_args arguments) {
      if (message_.text() != nullptr) {
        message_.appendFormatted(pattern, arguments);
      }
      return *this;
    }

    // Calls write(*this) only if the message will be shown.
    template <class F>
    Log& log(F&& write) {
      if (message_.text() != nullptr) {
        std::forward<F>(write)(*this);
      }
      return *this;
    }

  private:
    septum::internal::Message message_;
  };

  using LogInfo = Log<level::Info, false>;
  using LogVerbatim = Log<level::Info, true>;
  using LogFwkInfo = Log<level::FwkInfo, false>;
  using LogFwkVerbatim = Log<level::FwkInfo, true>;
  using LogWarning = Log<level::Warning, false>;
  using LogPrint = Log<level::Warning, true>;
  using LogError = Log<level::Error, false>;
  using LogProblem = Log<level::Error, true>;
  using LogImportant = Log<level::Error, true>;
  using LogSystem = Log<level::System, false>;
  using LogAbsolute = Log<level::System, true>;

  inline bool isDebugEnabled() { return septum::internal::isEnabled(level::Debug::severity); }
  inline bool isInfoEnabled() { return septum::internal::isEnabled(level::Info::severity); }
  inline bool isFwkInfoEnabled() { return septum::internal::isEnabled(level::FwkInfo::severity); }
  inline bool isWarningEnabled() { return septum::internal::isEnabled(level::Warning::severity); }

  // Writes the table of message counts so far to each destination that has enableStatistics.
  void LogStatistics();

  // Every message is flushed as it is emitted, so there is nothing left to do.
  inline void FlushMessageLog() {}

}  // namespace edm

#ifdef EDM_ML_DEBUG
#define LogDebug(category) ::edm::Log<::edm::level::Debug, false>(category, __FILE__, __LINE__)
#define LogTrace(category) ::edm::Log<::edm::level::Debug, true>(category)
// A loop that runs at most once, since an `if` would capture the user's next `else`.
#define IfLogDebug(condition, category)                            \
  for (bool septumOnce(condition); septumOnce; septumOnce = false) \
  LogDebug(category)
#define IfLogTrace(condition, category)                            \
  for (bool septumOnce(condition); septumOnce; septumOnce = false) \
  LogTrace(category)
#else
// Whatever follows the macro joins the branch that is never taken.
#define LogDebug(category) true ? ::septum::internal::NoMessage() : ::septum::internal::NoMessage()
#define LogTrace(category) LogDebug(category)
#define IfLogDebug(condition, category) LogDebug(category)
#define IfLogTrace(condition, category) LogDebug(category)
#endif
