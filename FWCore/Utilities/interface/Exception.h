#pragma once

#include <concepts>
#include <exception>
#include <list>
#include <sstream>
#include <string>
#include <type_traits>
#include <utility>

namespace cms {

  /// An error with a category, a message that is built with `<<`, and the context gathered on its way up.
  class Exception : public std::exception {
  public:
    explicit Exception(std::string category, std::string const& message = {});
    Exception(std::string category, std::string const& message, Exception const& cause);
    Exception(Exception const& other);
    Exception& operator=(Exception const& other);
    ~Exception() noexcept override;

    char const* what() const noexcept override;
    /// The category, the numbered context and the message.
    virtual std::string explainSelf() const;
    std::string const& category() const { return category_; }
    std::string message() const;
    std::list<std::string> const& context() const { return context_; }
    std::list<std::string> const& additionalInfo() const { return additionalInfo_; }
    /// The job's exit code if this error ends it.
    int returnCode() const { return returnCode_; }

    void append(std::string const& text);
    void append(Exception const& other);
    void addContext(std::string const& context);
    void addAdditionalInfo(std::string const& information);
    void clearMessage();
    void clearContext() { context_.clear(); }
    void clearAdditionalInfo() { additionalInfo_.clear(); }

    [[noreturn]] virtual void raise() { throw *this; }

    /// Returns the derived type, so that `throw Derived(...) << text` throws a `Derived`.
    template <class E, class T>
      requires std::derived_from<std::remove_reference_t<E>, Exception>
    friend E&& operator<<(E&& error, T const& value) {
      static_cast<Exception const&>(error).message_ << value;
      return std::forward<E>(error);
    }

    template <class E>
      requires std::derived_from<std::remove_reference_t<E>, Exception>
    friend E&& operator<<(E&& error, std::ostream& (*manipulator)(std::ostream&)) {
      static_cast<Exception const&>(error).message_ << manipulator;
      return std::forward<E>(error);
    }

  protected:
    Exception(int returnCode, std::string category, std::string const& message);

  private:
    std::string category_;
    int returnCode_;
    mutable std::ostringstream message_;
    std::list<std::string> context_;
    std::list<std::string> additionalInfo_;
    mutable std::string what_;
  };

  inline std::ostream& operator<<(std::ostream& out, Exception const& error) { return out << error.explainSelf(); }

}  // namespace cms

namespace edm {

  namespace errors {
    /// Exit codes of a job. A shell sees them modulo 256.
    enum ErrorCodes {
      CommandLineProcessing = 7000,
      ConfigFileNotFound = 7001,
      ConfigFileReadError = 7002,
      OtherCMS = 8001,
      StdException = 8002,
      Unknown = 8003,
      BadAlloc = 8004,
      BadExceptionType = 8005,
      ProductNotFound = 8006,
      DictionaryNotFound = 8007,
      InsertFailure = 8008,
      Configuration = 8009,
      LogicError = 8010,
      UnimplementedFeature = 8011,
      InvalidReference = 8012,
      NullPointerError = 8013,
      ScheduleExecutionFailure = 8017,
      FileInPathError = 8019,
      FileOpenError = 8020,
      FileReadError = 8021,
      FatalRootError = 8022,
      NotFound = 8026,
      FallbackFileOpenError = 8028,
      FileWriteError = 8033,
      UnavailableAccelerator = 8035,
      ExternalFailure = 8036,
      CaughtSignal = 9000,
    };
    using Code = ErrorCodes;
  }  // namespace errors

  /// An error whose category is the name of an exit code.
  class Exception : public cms::Exception {
  public:
    using Code = errors::ErrorCodes;

    explicit Exception(Code code, std::string const& message = {});
    Exception(Code code, std::string const& message, cms::Exception const& cause);

    Code categoryCode() const { return static_cast<Code>(returnCode()); }
    static std::string codeToString(Code code);
    [[noreturn]] void raise() override { throw *this; }

    template <class... Parts>
    [[noreturn]] static void throwThis(Code code, Parts const&... parts) {
      throw(Exception(code) << ... << parts);
    }
  };

}  // namespace edm
