#include "FWCore/Utilities/interface/Exception.h"

#include <mutex>

namespace cms {

  Exception::Exception(int returnCode, std::string category, std::string const& message)
      : category_(std::move(category)), returnCode_(returnCode) {
    message_ << message;
    // Whatever `<<` adds next must not run into the last word.
    if (!message.empty() && message.back() != ' ' && message.back() != '\n')
      message_ << ' ';
  }

  Exception::Exception(std::string category, std::string const& message)
      : Exception(edm::errors::OtherCMS, std::move(category), message) {}

  Exception::Exception(std::string category, std::string const& message, Exception const& cause)
      : Exception(std::move(category), message) {
    append(cause);
  }

  Exception::Exception(Exception const& other) : std::exception(other), returnCode_(other.returnCode_) {
    *this = other;
  }

  Exception& Exception::operator=(Exception const& other) {
    if (this == &other)
      return *this;
    category_ = other.category_;
    returnCode_ = other.returnCode_;
    context_ = other.context_;
    additionalInfo_ = other.additionalInfo_;
    clearMessage();
    message_ << other.message();
    return *this;
  }

  Exception::~Exception() noexcept = default;

  char const* Exception::what() const noexcept {
    // One exception object can reach several threads through an exception_ptr.
    static std::mutex mutex;
    std::string text = explainSelf();
    std::lock_guard const lock(mutex);
    if (text != what_)
      what_ = std::move(text);
    return what_.c_str();
  }

  std::string Exception::explainSelf() const {
    std::ostringstream text;
    text << "An exception of category '" << category_ << "' occurred" << (context_.empty() ? ".\n" : " while\n");
    int number = 0;
    for (auto step = context_.rbegin(); step != context_.rend(); ++step)
      text << "   [" << number++ << "] " << *step << '\n';
    if (std::string const body = message(); !body.empty())
      text << "Exception Message:\n" << body << (body.back() == '\n' ? "" : "\n");
    if (!additionalInfo_.empty())
      text << "   Additional Info:\n";
    for (auto const& information : additionalInfo_)
      text << "      " << information << '\n';
    return text.str();
  }

  std::string Exception::message() const { return message_.str(); }

  void Exception::append(std::string const& text) { message_ << text; }

  void Exception::append(Exception const& other) {
    message_ << other.message();
    context_.insert(context_.begin(), other.context_.begin(), other.context_.end());
    additionalInfo_.insert(additionalInfo_.begin(), other.additionalInfo_.begin(), other.additionalInfo_.end());
  }

  void Exception::addContext(std::string const& context) { context_.push_back(context); }

  void Exception::addAdditionalInfo(std::string const& information) { additionalInfo_.push_back(information); }

  void Exception::clearMessage() { message_.str({}); }

}  // namespace cms

namespace edm {

  Exception::Exception(Code code, std::string const& message) : cms::Exception(code, codeToString(code), message) {}

  Exception::Exception(Code code, std::string const& message, cms::Exception const& cause) : Exception(code, message) {
    append(cause);
  }

  std::string Exception::codeToString(Code code) {
#define SEPTUM_NAME_OF(name) \
  case errors::name:         \
    return #name
    switch (code) {
      SEPTUM_NAME_OF(CommandLineProcessing);
      SEPTUM_NAME_OF(ConfigFileNotFound);
      SEPTUM_NAME_OF(ConfigFileReadError);
      SEPTUM_NAME_OF(OtherCMS);
      SEPTUM_NAME_OF(StdException);
      SEPTUM_NAME_OF(Unknown);
      SEPTUM_NAME_OF(BadAlloc);
      SEPTUM_NAME_OF(BadExceptionType);
      SEPTUM_NAME_OF(ProductNotFound);
      SEPTUM_NAME_OF(DictionaryNotFound);
      SEPTUM_NAME_OF(InsertFailure);
      SEPTUM_NAME_OF(Configuration);
      SEPTUM_NAME_OF(LogicError);
      SEPTUM_NAME_OF(UnimplementedFeature);
      SEPTUM_NAME_OF(InvalidReference);
      SEPTUM_NAME_OF(NullPointerError);
      SEPTUM_NAME_OF(ScheduleExecutionFailure);
      SEPTUM_NAME_OF(FileInPathError);
      SEPTUM_NAME_OF(FileOpenError);
      SEPTUM_NAME_OF(FileReadError);
      SEPTUM_NAME_OF(FatalRootError);
      SEPTUM_NAME_OF(NotFound);
      SEPTUM_NAME_OF(FallbackFileOpenError);
      SEPTUM_NAME_OF(FileWriteError);
      SEPTUM_NAME_OF(UnavailableAccelerator);
      SEPTUM_NAME_OF(ExternalFailure);
      SEPTUM_NAME_OF(CaughtSignal);
    }
#undef SEPTUM_NAME_OF
    return "UnknownCode";
  }

}  // namespace edm
