#include "FWCore/Planner/interface/Failures.h"

#include <cxxabi.h>

#include <new>

#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    /// Throws a copy, since several events may have been given the same exception object.
    [[noreturn]] void throwConverted(std::exception_ptr const& thrown) {
      using edm::Exception;
      try {
        std::rethrow_exception(thrown);
      } catch (cms::Exception& error) {
        error.raise();
        throw;
      } catch (std::bad_alloc const&) {
        throw Exception(edm::errors::BadAlloc) << "The job has run out of memory.";
      } catch (std::exception const& error) {
        throw Exception(edm::errors::StdException) << typeName(typeid(error)) << ": " << error.what();
      } catch (std::string const& text) {
        throw Exception(edm::errors::BadExceptionType) << "A string was thrown: " << text;
      } catch (char const* text) {
        throw Exception(edm::errors::BadExceptionType) << "A string was thrown: " << text;
      } catch (...) {
        auto const* const type = abi::__cxa_current_exception_type();
        throw Exception(edm::errors::Unknown) << "Something that is no std::exception was thrown"
                                              << (type ? ": " + typeName(*type) : std::string()) << '.';
      }
    }

    /// If the number cannot be read, that must not hide the failure that is being described.
    edm::EventID idOf(PhaseContext const& phaseContext) try {
      return phaseContext.id();
    } catch (std::exception const&) {
      return {phaseContext.subject->run(), phaseContext.subject->luminosityBlock(), 0};
    }
  }  // namespace

  std::exception_ptr withContext(std::exception_ptr const& thrown, std::vector<std::string> const& context) {
    try {
      throwConverted(thrown);
    } catch (cms::Exception& error) {
      for (auto const& step : context)
        error.addContext(step);
      return std::current_exception();
    }
  }

  cms::Exception const& asException(std::exception_ptr const& converted) {
    try {
      std::rethrow_exception(converted);
    } catch (cms::Exception const& error) {
      return error;  // Rethrowing copies nothing in this ABI, so `converted` keeps it alive.
    }
  }

  std::string describe(edm::ModuleDescription const& module) {
    return module.moduleName() + "/'" + module.moduleLabel() + "'";
  }

  std::string describe(PhaseContext const& phaseContext) {
    std::ostringstream text;
    edm::EventID const id = idOf(phaseContext);
    if (phaseContext.phase == Phase::Event)
      text << "Event " << id;
    else
      text << nameOf(phaseContext.phase);
    if (phaseContext.phase != Phase::Event && id.run() != 0)
      text << " in run: " << id.run();
    if (phaseContext.phase != Phase::Event && id.luminosityBlock() != 0)
      text << " lumi: " << id.luminosityBlock();
    if (phaseContext.stream != edm::StreamID::invalidStreamID())
      text << " stream: " << phaseContext.stream.value();
    return text.str();
  }

  void Failures::record(std::exception_ptr const& thrown, std::vector<std::string> const& context) {
    std::exception_ptr const converted = withContext(thrown, context);
    std::lock_guard const lock(mutex_);
    if (first_) {
      // One cause, such as a device's fault, may fail every event in flight.
      cms::Exception const &first = asException(first_), &later = asException(converted);
      if (later.category() != first.category() || later.message() != first.message())
        edm::LogError("LaterException") << "While the job was stopping for an earlier exception:\n"
                                        << later.explainSelf();
      return;
    }
    first_ = converted;
    any_.store(true, std::memory_order_release);
  }

  void Failures::rethrowFirst() const {
    if (any())
      std::rethrow_exception(first_);
  }

}  // namespace septum::internal
