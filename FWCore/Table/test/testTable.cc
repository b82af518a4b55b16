#include <catch2/catch_all.hpp>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "FWCore/Table/interface/detail/TableLayout.h"

namespace {

  // `size` is also the name of a member of every table.
  SEPTUM_TABLE(Cluster, (bool, good), (double, charge), (std::uint16_t, size), (int, row));
  SEPTUM_TABLE(Graded, (double, weight), (short, grade, -3));

  using septum::Table;
  using septum::TableView;
  using Sizes = std::vector<int>;

  static_assert(std::is_trivially_copyable_v<TableView<Cluster>> &&
                std::is_trivially_copyable_v<TableView<Cluster const>>);
  static_assert(std::is_convertible_v<TableView<Cluster>, TableView<Cluster const>>);
  static_assert(!std::is_convertible_v<TableView<Cluster const>, TableView<Cluster>>);
  static_assert(!std::is_convertible_v<Table<Cluster> const&, TableView<Cluster>>);
  static_assert(std::is_same_v<decltype(std::declval<Table<Cluster> const>()[0].row), int const&>);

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
  auto const& layout = Table<Graded>::septumLayout();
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
  CHECK(sizes(*static_cast<Table<Cluster>*>(layout.borrow(place, rows.columns, 1, 2))) == Sizes{1, 2});
}
