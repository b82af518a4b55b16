#include "FWCore/EventFormat/interface/Origins.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <tuple>

#include "FWCore/Columns/interface/FileNames.h"
#include "FWCore/EventFormat/interface/Format.h"

namespace septum::internal {

  namespace {
    constexpr char const* originTable = "InputOrigins";

    struct OriginLeaf {
      enum : std::uint8_t { id, begin, end, skims, isCompared, hasCount, hasWeights };
    };

    Leaves originLeaves() {
      using enum Number;
      return {{"id", {UInt64}},       {"begin", {Double}},  {"end", {Double}},     {"skims[]", {UInt64, 1}},
              {"isCompared", {Bool}}, {"hasCount", {Bool}}, {"hasWeights", {Bool}}};
    }

    std::string exactly(double number) {
      std::array<char, 32> letters{};
      return {letters.data(), std::to_chars(letters.begin(), letters.end(), number).ptr};
    }
  }  // namespace

  bool Origin::overlaps(Origin const& other) const {
    auto const [own, others] = std::ranges::mismatch(skims, other.skims);
    return id == other.id && isCompared && other.isCompared && begin < other.end && other.begin < end &&
           (own == skims.end() || others == other.skims.end());
  }

  std::string Origin::asText() const {
    std::string text = std::to_string(id) + ' ' + exactly(begin) + ' ' + exactly(end) + (isCompared ? " 1" : " 0");
    for (std::uint64_t const skim : skims)
      text += ' ' + std::to_string(skim);
    return text;
  }

  // FNV-1a. It is in users' files, which rules out std::hash.
  std::uint64_t digestOf(std::string_view bytes, std::uint64_t seed) {
    std::uint64_t digest = seed ^ 0xcbf29ce484222325;
    for (unsigned char const byte : bytes)
      digest = (digest ^ byte) * 0x100000001b3;
    return digest;
  }

  // Jobs that divide an input work out the cut between them alike, so their stretches meet exactly.
  Origins joined(Origins origins) {
    std::ranges::sort(origins, {},
                      [](Origin const& each) { return std::tie(each.id, each.skims, each.begin, each.end); });
    Origins result;
    for (Origin& next : origins) {
      auto const isOther = [&](Origin const& earlier) { return earlier.id != next.id || earlier.skims != next.skims; };
      auto const last = std::find_if(result.rbegin(), result.rend(), [&](Origin const& earlier) {
        return isOther(earlier) || earlier.end == next.begin;
      });
      if (last == result.rend() || isOther(*last)) {
        result.push_back(std::move(next));
        continue;
      }
      last->end = next.end;
      last->isCompared |= next.isCompared;
      last->hasCount &= next.hasCount;
      last->hasWeights &= next.hasWeights;
    }
    std::erase_if(result, [](Origin const& each) { return each.isWhole() && !each.isCompared; });
    return result;
  }

  // The jobs that divide an input may differ in their digests, as shards do in alpaka's back end.
  bool areWhole(Origins origins) {
    for (Origin& origin : origins)
      origin.skims.clear();
    return std::ranges::all_of(joined(std::move(origins)), &Origin::isWhole);
  }

  Origins partOf(Origins const& origins, double begin, double end) {
    Origins part;
    auto const count = static_cast<double>(origins.size());
    for (std::size_t index = 0; index != origins.size(); ++index) {
      auto const within = [&](double place) { return std::clamp(place * count - static_cast<double>(index), 0., 1.); };
      if (within(begin) == within(end))
        continue;
      Origin const& whole = origins[index];
      Origin& taken = part.emplace_back(whole);
      taken.begin = std::lerp(whole.begin, whole.end, within(begin));
      taken.end = std::lerp(whole.begin, whole.end, within(end));
    }
    return part;
  }

  SideTable tableOf(Origins const& origins) {
    Rows rows = emptyRows(originLeaves());
    for (Origin const& origin : origins) {
      appendNumber(rows[OriginLeaf::id], origin.id);
      appendNumber(rows[OriginLeaf::begin], origin.begin);
      appendNumber(rows[OriginLeaf::end], origin.end);
      for (std::uint64_t const skim : origin.skims)
        appendNumber(rows[OriginLeaf::skims], skim);
      rows[OriginLeaf::skims].addList(0, origin.skims.size());
      appendNumber(rows[OriginLeaf::isCompared], origin.isCompared);
      appendNumber(rows[OriginLeaf::hasCount], origin.hasCount);
      appendNumber(rows[OriginLeaf::hasWeights], origin.hasWeights);
    }
    return {originTable, originLeaves(), std::move(rows)};
  }

  std::optional<Origins> readOrigins(InputFile const& file) {
    auto const table = file.sibling(originTable);
    if (!table)
      return std::nullopt;
    Rows const rows = readWhole(*table, originLeaves());
    Origins origins;
    for (std::size_t row = 0; row != table->entries(); ++row) {
      auto const skims = rows[OriginLeaf::skims].list<std::uint64_t>(row);
      Origin origin{.id = rows[OriginLeaf::id].value<std::uint64_t>(row),
                    .begin = rows[OriginLeaf::begin].value<double>(row),
                    .end = rows[OriginLeaf::end].value<double>(row),
                    .skims = {skims.begin(), skims.end()},
                    .isCompared = rows[OriginLeaf::isCompared].value<bool>(row),
                    .hasCount = rows[OriginLeaf::hasCount].value<bool>(row),
                    .hasWeights = rows[OriginLeaf::hasWeights].value<bool>(row)};
      bool const isStretch = origin.begin >= 0 && origin.begin <= origin.end && origin.end <= 1;
      if (!isStretch)
        throw openError(file.path(), std::string("its table '") + originTable + "' is damaged");
      origins.push_back(std::move(origin));
    }
    return joined(std::move(origins));
  }

}  // namespace septum::internal
