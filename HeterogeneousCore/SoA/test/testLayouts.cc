#include <catch2/catch_all.hpp>

#include <numeric>
#include <sstream>

#include "HeterogeneousCore/SoA/test/Layouts.h"

using namespace soatest;
using Catch::Matchers::ContainsSubstring;

namespace {
  struct Memory {
    alignas(128) std::byte bytes[8192] = {};
  };

  struct Pair {
    int low, high;
  };

  // clang-format off
  GENERATE_SOA_LAYOUT(AwkwardLayout,
                      SOA_COLUMN(int, size), SOA_COLUMN(Pair, data), SOA_COLUMN(char const*, first),
                      SOA_COLUMN(bool, index), SOA_SCALAR(char const*, buffer), SOA_SCALAR(int, alignment))

#define EIGHT(p) SOA_COLUMN(char, p##0), SOA_COLUMN(char, p##1), SOA_COLUMN(char, p##2), SOA_COLUMN(char, p##3), \
                 SOA_COLUMN(char, p##4), SOA_COLUMN(char, p##5), SOA_COLUMN(char, p##6), SOA_COLUMN(char, p##7)
#define SIXTY_FOUR(p) EIGHT(p##0), EIGHT(p##1), EIGHT(p##2), EIGHT(p##3), \
                      EIGHT(p##4), EIGHT(p##5), EIGHT(p##6), EIGHT(p##7)
  GENERATE_SOA_LAYOUT(WideLayout, SIXTY_FOUR(a), SIXTY_FOUR(b))
  // clang-format on

  template <class T>
  struct Family {
    GENERATE_SOA_LAYOUT(Layout, SOA_COLUMN(T, value))
  };

  template <class Row>
  concept TakesValues = requires(Row row) { row = {1.F, 2., Quality::Bad, Triple{}}; };
  template <class Row>
  concept HasScale = requires(Row row) { row.scale(); };

  template <class T>
  std::size_t bytesIn(std::span<T> values) {
    return values.size() * sizeof(T);
  }
}  // namespace

TEST_CASE("items lie in the order written, each at a multiple of the alignment") {
  static_assert(Points::computeDataSize(33) == 256 + 128 + 384 + 128 + 256 && Points::computeDataSize(0) == 128);
  static_assert(PointLayout<16>::computeDataSize(3) == 16 + 16 + 32 + 16 + 32 && PointLayout<16>::alignment == 16);
  Memory memory;
  Points const layout(memory.bytes, 33);
  auto const metadata = layout.metadata();
  auto const offset = [&](void const* address) { return static_cast<std::byte const*>(address) - memory.bytes; };
  CHECK(offset(metadata.addressOf_x()) == 0);
  CHECK(offset(metadata.addressOf_scale()) == 256);
  CHECK(offset(metadata.parametersOf_y().addr_) == 384);
  CHECK(offset(metadata.addressOf_layers()) == 896);
  CHECK(offset(metadata.data()) == 0);
  CHECK(offset(metadata.nextByte()) == 1152);
  CHECK(metadata.byteSize() == 1152);
  CHECK(offset(metadata.cloneToNewAddress(memory.bytes + 128).metadata().addressOf_y()) == 512);
  std::ostringstream text;
  text << layout;
  CHECK_THAT(text.str(),
             ContainsSubstring("PointLayout of 33 rows") && ContainsSubstring("y: 384 bytes at offset 384"));
}

TEST_CASE("a layout refuses a negative size, and a misaligned buffer if it is told to") {
  Memory memory;
  CHECK_THROWS_AS(Points(memory.bytes, -1), std::runtime_error);
  CHECK_NOTHROW(Points(memory.bytes + 8, 1));
  using Strict = PointLayout<128, cms::soa::AlignmentEnforcement::enforced>;
  CHECK_NOTHROW(Strict(memory.bytes, 1));
  CHECK_THROWS_WITH(Strict(memory.bytes + 8, 1), ContainsSubstring("misaligned"));
}

TEST_CASE("views are plain values, and their constness is deep") {
  using View = Points::View;
  using ConstView = Points::ConstView;
  static_assert(std::is_trivially_copyable_v<View> && std::is_trivially_copyable_v<ConstView>);
  static_assert(sizeof(View) == 6 * sizeof(void*));
  static_assert(std::is_convertible_v<View, ConstView const&> && !std::is_constructible_v<View, ConstView>);
  static_assert(TakesValues<View::element> && !TakesValues<ConstView::const_element> && !HasScale<View::element>);
  static_assert(!std::is_assignable_v<View::const_element, View::element>);
  View view;
  View const& fixed = view;
  static_assert(std::is_same_v<decltype(view[0].x()), float&> && std::is_same_v<decltype(fixed[0].x()), float const&>);
  static_assert(std::is_same_v<decltype(view.x(0)), float&> && std::is_same_v<decltype(fixed.x(0)), float const&>);
  static_assert(std::is_same_v<decltype(view.scale()), double&>);
  static_assert(std::is_same_v<decltype(fixed.scale()), double const&>);
  static_assert(std::is_same_v<decltype(view.metadata().addressOf_x()), float*>);
  static_assert(std::is_same_v<decltype(fixed.metadata().addressOf_x()), float const*>);
  static_assert(std::is_same_v<decltype(view.metadata().size()), View::size_type>);
  static_assert(std::is_base_of_v<std::span<float const>, decltype(fixed.x())>);
  CHECK(fixed.metadata().size() == 0);
}

TEST_CASE("a whole column is a span and a pointer") {
  Memory memory;
  Points::View view{Points(memory.bytes, 5)};
  std::iota(view.x().begin(), view.x().end(), 1.F);
  float* const pointer = view.x();
  std::span<float const> const span = view.x();
  CHECK(pointer == &view[0].x());
  CHECK(span.size() == 5);
  CHECK(bytesIn(view.y()) == 40);
  CHECK(view.x()[1] + view.x()[2L] + view.x()[3U] + *(view.x() + 4) + *view.x() == 15);
}

TEST_CASE("assigning to a row copies values, and copying a row does not") {
  Memory memory;
  Points::View view{Points(memory.bytes, 4)};
  Points::ConstView const reader = view;
  view.scale() = 9;
  int const whole = 3;
  view[0] = {1.F, 2., Quality::Tight, {{4, 5, 6}}};
  view[1] = {whole, whole + 1, Quality::Loose, Triple{}};
  view[2] = view[0];
  view[3] = reader[1];
  auto same = view[2];
  same = {same.y(), same.x(), same.quality(), same.layers()};
  Points::ConstView::const_element const seen = same;
  CHECK((seen.x() == 2 && seen.y() == 1 && reader.layers(2) == Triple{4, 5, 6}));
  CHECK((reader.x(0) == 1 && reader[3].y() == 4 && reader[3].quality() == Quality::Loose && reader.scale() == 9));

  Family<long>::Layout<>::View single{{memory.bytes, 3}};
  single[0] = 7;
  single[1] = {8};
  single[2] = single[0];
  CHECK(single.value(0) + single.value(1) + single.value(2) == 22);
}

TEST_CASE("rows have the methods that the layout adds") {
  Memory memory;
  Points::View view{Points(memory.bytes, 1)};
  view[0] = {1.F, 3., Quality::Bad, {}};
  view[0].normalise();
  CHECK(view[0].sum() == 1);
  CHECK(std::as_const(view)[0].weighted(4, 8.) == 7);
}

TEST_CASE("an index out of range throws, unless the view is told not to look") {
  using namespace cms::soa;
  Memory memory;
  Points const layout(memory.bytes, 2);
  Points::View view(layout);
  CHECK_THROWS_AS(view[2], std::out_of_range);
  CHECK_THROWS_AS(view.x(-1), std::out_of_range);
  CHECK_THROWS_WITH(Points::ConstView(layout)[7], "Index 7 is out of range for a view of 2 rows");

  using Unchecked = Points::ViewTemplate<RestrictQualify::disabled, RangeChecking::disabled>;
  using Located = Points::ConstViewTemplateFreeParams<128, false, RestrictQualify::Default, RangeChecking::extended>;
  static_assert(!std::is_constructible_v<Unchecked, Located>);
  Unchecked unchecked = view;
  Located const located = unchecked;
  CHECK(&unchecked[2].x() == view.x().data() + 2);
  CHECK(&located[1U].x() == &Points::View(unchecked).x(1));
  CHECK_THROWS_WITH(located[2], ContainsSubstring("at file " __FILE__ " at line " + std::to_string(__LINE__)));
  CHECK_THROWS_WITH(located.x(2), ContainsSubstring("at file " __FILE__));
}

TEST_CASE("items may have any name and type, and there may be 128") {
  Memory memory;
  AwkwardLayout<>::View view{{memory.bytes, 2}};
  char const* const text = "text";
  view[1] = {3, {4, 5}, text, true};
  view.buffer() = text + 1;
  view.alignment() = 6;
  AwkwardLayout<>::ConstView const& reader = view;
  CHECK((reader.size(1) == 3 && reader[1].data().high == 5 && reader[1].first() == text && reader[1].index()));
  CHECK((*reader.buffer() == 'e' && reader.alignment() == 6 && reader.metadata().size() == 2));

  WideLayout<16>::View wide{{memory.bytes, 2}};
  wide[1].b77() = 'z';
  CHECK(memory.bytes[127 * 16 + 1] == std::byte{'z'});
}

TEST_CASE("blocks lie one after another, each with its own size") {
  static_assert(Graph::blocksNumber == 2 && std::is_trivially_copyable_v<Graph::View>);
  static_assert(Graph::computeDataSize({{33, 70}}) == Points::computeDataSize(33) + Links::computeDataSize(70));
  Memory memory;
  Graph const layout(memory.bytes, {{33, 70}});
  Graph::View view(layout);
  Graph::ConstView const reader = view;
  static_assert(std::is_same_v<decltype(view.points()), Points::View>);
  static_assert(std::is_same_v<decltype(reader.points()), Points::ConstView const>);
  static_assert(std::is_same_v<decltype(std::as_const(view).points()), Points::ConstView const>);
  CHECK(view.metadata().size() == std::array{33, 70});
  CHECK(reader.metadata().maxSize() == 70);
  CHECK(layout.links().metadata().data() == layout.points().metadata().nextByte());
  CHECK(layout.metadata().nextByte() == layout.links().metadata().nextByte());
  view.points()[32].x() = 5;
  view.link(69, 32);
  auto& links = reader.links();
  CHECK((links[69].target() == 32 && reader.targetX(69) == 5 && view.targetX(69) == 5));
  CHECK_THROWS_AS(view.points()[33], std::out_of_range);
}

TEST_CASE("blocks nest") {
  static_assert(Atlas::blocksNumber == 4);
  Memory memory;
  Atlas::View view{Atlas(memory.bytes, {{0, 2, 3, 4}})};
  CHECK(view.graph().metadata().size() == std::array{2, 3});
  CHECK(view.spare().metadata().size() == 4);
  CHECK(static_cast<void*>(view.graph().points().x()) == memory.bytes + 256);
  CHECK(static_cast<void*>(view.spare().target()) == memory.bytes + 256 + Graph::computeDataSize({{2, 3}}));
}
