#include "FWCore/Scheduler/interface/ProgressLog.h"

#include <array>
#include <cstdio>
#include <ctime>

#include "FWCore/MessageLogger/interface/Logging.h"

namespace septum::internal {

  namespace {
    char const* suffixOf(std::uint64_t ordinal) {
      constexpr char const* suffixes[] = {"th", "st", "nd", "rd"};
      return ordinal % 100 / 10 == 1 || ordinal % 10 > 3 ? suffixes[0] : suffixes[ordinal % 10];
    }
  }  // namespace

  ProgressLog::ProgressLog() : interval_(reportInterval(progressCategory)), quietCount_(interval_ == 0 ? ~0ULL : 0) {}

  void ProgressLog::note(ProductStore const& event, edm::StreamID stream) {
    std::uint64_t const ordinal = event.ordinal;
    std::uint64_t const sinceLine = (ordinal - 1) % interval_;
    quietFrom_ = ordinal - sinceLine + 1;
    quietCount_ = interval_ - 1;
    if (sinceLine != 0)
      return;
    edm::EventID const id = event.identity.whole().id();
    std::timespec now{};
    std::timespec_get(&now, TIME_UTC);
    std::tm local{};
    std::array<char, 32> date{};
    std::strftime(date.data(), date.size(), "%d-%b-%Y %H:%M:%S", localtime_r(&now.tv_sec, &local));
    std::array<char, 256> line{};
    std::snprintf(line.data(), line.size(),
                  "Begin processing the %lu%s record. Run %u, Event %llu, LumiSection %u on stream %u at %s.%03ld %s",
                  ordinal, suffixOf(ordinal), id.run(), id.event(), id.luminosityBlock(), stream.value(), date.data(),
                  now.tv_nsec / 1'000'000, local.tm_zone);
    logNumbered(progressCategory, ordinal, line.data());
  }

}  // namespace septum::internal
