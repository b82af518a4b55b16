#include <algorithm>
#include <catch2/catch_all.hpp>
#include <cstdint>
#include <limits>
#include <memory>
#include <random>
#include <ranges>
#include <string>
#include <vector>

#include "FWCore/Table/interface/detail/TableLayout.h"

namespace {

  // `size` is also the name of a member of every table.
  SEPTUM_TABLE(Cluster, (bool, good), (double, charge), (std::uint16_t, size), (int, row));
  SEPTUM_TABLE(Graded, (double, weight), (short, grade, -3));
  SEPTUM_TABLE(Track, (int, name), (float[3], from), (short[2], to, {7, 8}));

  using septum::Table;
  using septum::TableView;
  using Sizes = std::vector<int>;

  static_assert(std::is_trivially_copyable_v<TableView<Cluster>> &&
                std::is_trivially_copyable_v<TableView<Cluster const>>);
  static_assert(std::is_convertible_v<TableView<Cluster>, TableView<Cluster const>>);
  static_assert(!std::is_convertible_v<TableView<Cluster const>, TableView<Cluster>>);
  static_assert(!std::is_convertible_v<Table<Cluster> const&, TableView<Cluster>>);
  static_assert(std::is_same_v<decltype(std::declval<Table<Cluster> const>()[0].row), int const&>);

  static_assert(std::ranges::random_access_range<Table<Cluster>> && std::ranges::sized_range<Table<Cluster> const>);
  static_assert(std::ranges::view<TableView<Cluster>> && std::ranges::borrowed_range<TableView<Cluster const>>);
  static_assert(!std::ranges::view<Table<Cluster>> && !std::ranges::borrowed_range<Table<Cluster>>);
  static_assert(std::is_same_v<std::ranges::range_value_t<TableView<Cluster const>>, Cluster>);
  static_assert(std::permutable<std::ranges::iterator_t<Table<Cluster>>>);
  static_assert(!std::permutable<std::ranges::iterator_t<Table<Cluster> const>>);

  // What would overwrite a row, where the writer meant to keep one.
  using Kept = std::remove_const_t<std::ranges::range_reference_t<Table<Cluster>>>;
  static_assert(!std::is_assignable_v<Kept&, Kept const> && !std::is_assignable_v<Kept const, Kept&&>);
  static_assert(!std::is_move_assignable_v<Kept> && std::is_assignable_v<Kept&, Cluster>);

  Table<Cluster> three() { return {{true, 0.5, 1, -1}, {false, 1.5, 2, -2}, {true, 2.5, 3, -3}}; }

  Sizes sizes(TableView<Cluster const> clusters) {
    Sizes found;
    for (auto const cluster : clusters)
      found.push_back(cluster.size);
    return found;
  }

}  // namespace

TEST_CASE("new rows have the members' defaults") {
  Table<Graded> const table(2);
  CHECK((table[1].grade == -3 && table[1].weight == 0));
  auto const& layout = septum::internal::tableLayoutOf<Graded>;
  CHECK((!layout.columns[0].hasDefault && layout.columns[1].hasDefault));
  std::vector<short> grades(2);
  layout.fillWithDefault(1, grades.data(), grades.size());
  CHECK(grades == std::vector<short>{-3, -3});
}

TEST_CASE("new rows are zero, also where a table had shrunk") {
  CHECK(sizes(Table<Cluster>(2)) == Sizes{0, 0});
  CHECK(sizes(Table<Cluster>(0)).empty());
  auto table = three();
  table.resize(1);
  table.resize(3);
  CHECK(sizes(table) == Sizes{1, 0, 0});
}

TEST_CASE("each column is an aligned array") {
  auto const table = three();
  auto const columns = table.columns();
  CHECK(std::vector(columns.charge, columns.charge + 3) == std::vector{0.5, 1.5, 2.5});
  CHECK(std::vector(columns.row, columns.row + 3) == std::vector{-1, -2, -3});
  CHECK(reinterpret_cast<std::uintptr_t>(columns.charge) % 16 == 0);
}

TEST_CASE("assigning to a row writes its values") {
  auto table = three();
  table[0] = table[2];
  table[2].size = 7;
  Cluster const copy = table[1];
  table[1] = {.good = true, .charge = 0, .size = 9, .row = 0};
  CHECK(sizes(table) == Sizes{3, 9, 7});
  CHECK(copy.size == 2);
  for (auto cluster : table)
    ++cluster.size;
  CHECK(sizes(table.view().slice(1, 2)) == Sizes{10, 8});
}

TEST_CASE("a table keeps its rows as it grows") {
  Table<Cluster> table;
  Sizes expected;
  for (std::uint16_t size = 0; size != 100; ++size) {
    table.push_back({.good = true, .charge = 1, .size = size, .row = -size});
    expected.push_back(size);
  }
  CHECK(sizes(table) == expected);
  CHECK(table[99].row == -99);
  CHECK_THROWS_AS(table.reserve(std::numeric_limits<std::size_t>::max() / 2 + 2), std::bad_alloc);
}

TEST_CASE("a borrowing table shares the columns, and its copy or growth leaves them") {
  auto owner = three();
  auto borrower = Table<Cluster>::borrow(TableView<Cluster>(owner.columns(), 2));
  auto const copy = borrower;
  owner[0].size = 5;
  CHECK(sizes(borrower) == Sizes{5, 2});
  CHECK(sizes(copy) == Sizes{1, 2});
  borrower.push_back({});
  CHECK(sizes(borrower) == Sizes{5, 2, 0});
  CHECK(sizes(owner) == Sizes{5, 2, 3});
}

TEST_CASE("the layout describes, makes and borrows a table without its type") {
  using Kind = septum::internal::ColumnLayout::Kind;
  auto const& layout = septum::internal::tableLayoutOf<Cluster>;
  std::string text = layout.name;
  std::vector<Kind> kinds;
  for (auto const& column : layout) {
    text += std::string(" ") + column.name + std::to_string(column.elementSize);
    kinds.push_back(column.kind);
  }
  CHECK(text == "Cluster good1 charge8 size2 row4");
  CHECK(kinds == std::vector{Kind::Bool, Kind::Floating, Kind::Unsigned, Kind::Signed});

  std::unique_ptr<Table<Cluster>> const made(static_cast<Table<Cluster>*>(layout.make(nullptr, 3)));
  auto const rows = layout.rows(made.get());
  REQUIRE(rows.size == 3);
  for (std::uint16_t row = 0; row != 3; ++row)
    static_cast<std::uint16_t*>(rows.columns[2])[row] = row;
  alignas(Table<Cluster>) std::byte place[sizeof(Table<Cluster>)];
  CHECK(sizes(*static_cast<Table<Cluster> const*>(layout.borrow(place, rows.columns, 1, 2))) == Sizes{1, 2});
}

TEST_CASE("standard algorithms and views read a table") {
  auto const table = three();
  auto const isGood = [](auto cluster) { return cluster.good; };
  auto const charge = [](Cluster const& cluster) { return cluster.charge; };
  CHECK(std::ranges::count_if(table, isGood) == 2);
  CHECK(std::ranges::max_element(table.view(), {}, charge)->size == 3);
  CHECK(std::find_if_not(table.begin(), table.end(), isGood) - table.begin() == 1);
#if !defined(__clang__) || __clang_major__ > 15  // which cannot compile libstdc++'s views
  CHECK(std::ranges::equal(table | std::views::filter(isGood) | std::views::reverse | std::views::transform(charge),
                           std::vector{2.5, 0.5}));
#endif
  Table<Cluster> good;
  std::ranges::copy_if(table, std::back_inserter(good), isGood);
  CHECK(sizes(good) == Sizes{1, 3});
  CHECK(std::vector<Cluster>(table.begin(), table.end()).back().row == -3);
}

TEST_CASE("standard algorithms rearrange whole rows") {
  std::vector<Track> expected(200);
  for (int number = 0; Track& track : expected)
    track = {.name = ++number, .from = {0, 0, static_cast<float>(number % 7)}};
  std::ranges::shuffle(expected, std::mt19937(1));
  Table<Track> table(expected.size());
  std::ranges::copy(expected, table.begin());

  auto const name = [](auto const& track) { return track.name; };
  auto const height = [](auto const& track) { return track.from[2]; };
  auto const check = [&](auto rearrange) {
    rearrange(table);
    rearrange(expected);
    CHECK(std::ranges::equal(table, expected, {}, name, name));
    CHECK(std::ranges::equal(table, expected, {}, height, height));
  };
  check([&](auto& rows) { std::ranges::stable_sort(rows, {}, height); });
  check([&](auto& rows) { std::ranges::sort(rows, std::ranges::greater(), name); });
  check([&](auto& rows) { std::ranges::shuffle(rows, std::mt19937(2)); });
  check([&](auto& rows) { std::ranges::reverse(rows); });
  check([&](auto& rows) { std::rotate(rows.begin(), rows.begin() + 1, rows.end()); });
  check([&](auto& rows) { rows.resize(std::ranges::remove(rows, 3.F, height).begin() - rows.begin()); });
  check([&](auto& rows) { std::sort(rows.begin(), rows.end(), [](auto a, auto b) { return a.name < b.name; }); });
}

TEST_CASE("a column may hold an array for each row") {
  Table<Track> table(1);
  for (int name = 1; name != 10; ++name)
    table.push_back({.name = name, .from = {1, 2, static_cast<float>(name)}});
  table[0].from[1] = 5;
  table[1] = table[9];
  Track const copy = table.view().slice(1, 2)[0];
  CHECK((copy.from[2] == 9 && copy.to[0] == 7 && copy.to[1] == 8));
  CHECK((table.columns().from[0][1] == 5 && table.columns().from[8][2] == 8 && table[0].from[2] == 0));

  auto const& column = septum::internal::tableLayoutOf<Track>.columns[1];
  CHECK((column.arrayLength == 3 && column.numberSize == 4 && column.elementSize == 12));
}
