#include <catch2/catch_all.hpp>

#include "DataFormats/Common/interface/StdArray.h"
#include "DataFormats/Portable/interface/PortableHostCollectionReadRules.h"
#include "DataFormats/Portable/interface/alpaka/PortableCollection.h"
#include "DataFormats/Portable/interface/alpaka/PortableObject.h"
#include "HeterogeneousCore/AlpakaCore/interface/MoveToDeviceCache.h"
#include "HeterogeneousCore/AlpakaInterface/interface/moveToDeviceAsync.h"
#include "HeterogeneousCore/AlpakaInterface/interface/workdivision.h"
#include "HeterogeneousCore/SoA/test/Layouts.h"

using namespace ALPAKA_ACCELERATOR_NAMESPACE;
using namespace cms::alpakatools;
using soatest::Graph;
using soatest::Links;
using soatest::Points;

namespace ALPAKA_ACCELERATOR_NAMESPACE {
  using GraphCollection = PortableCollection<Graph>;
}
ASSERT_DEVICE_MATCHES_HOST_COLLECTION(GraphCollection, PortableHostCollection<Graph>);
SET_PORTABLEHOSTCOLLECTION_READ_RULES(PortableHostCollection<Graph>);

template <class TDev>
struct cms::alpakatools::CopyToHost<PortableDeviceCollection<TDev, Links>> {
  static constexpr bool isUsers = true;
};

namespace {
  struct Totals {
    int rows;
    edm::StdArray<float, 2> ends;
  };

  struct Fill {
    ALPAKA_FN_ACC void operator()(Acc1D const& acc, Graph::View graph, Totals* totals) const {
      auto points = graph.points();
      for (auto const row : uniform_elements(acc, points.metadata().size()))
        points[row].x() += static_cast<float>(row);
      if (once_per_grid(acc)) {
        graph.link(2, 99);
        totals->rows += points.metadata().size();
        totals->ends[1] = static_cast<float>(points.scale());
      }
    }
  };

  struct Overrun {
    ALPAKA_FN_ACC void operator()(Acc1D const&, Links::View links) const { links[links.metadata().size()] = 1; }
  };

  template <class Product>
  auto toHost(Queue& queue, Product&& product) {
    if constexpr (std::is_same_v<Device, alpaka::DevCpu>)
      return std::forward<Product>(product);
    else
      return CopyToHost<Product>::copyAsync(queue, product);
  }
}  // namespace

TEST_CASE("a collection takes its size as any integer, before or after the place") {
  using Host = PortableHostCollection<Points>;
  using OnDevice = ::PortableCollection<Device, Points>;
  static_assert(!std::is_default_constructible_v<Host> && !std::is_copy_constructible_v<OnDevice>);
  static_assert(std::is_nothrow_move_constructible_v<Host> && !std::is_convertible_v<int, Host>);
  static_assert(std::is_constructible_v<OnDevice, int> == std::is_same_v<Device, alpaka::DevCpu>);
  static_assert(CopyToHost<PortableDeviceCollection<Device, Links>>::isUsers);
  Device const device = devices<Platform>().at(0);
  Queue queue(device);
  std::size_t const wide = 5;
  CHECK((Host(wide).size() == 5 && Host{host(), 6U}.size() == 6 && Host(queue, {wide}).size() == 5));
  CHECK((Host(7L, queue).size() == 7 && Host({wide}, host()).size() == 5 && Host(edm::kUninitialized).size() == 0));
  CHECK((OnDevice(queue, 0).size() == 0 && OnDevice(wide, device)->metadata().size() == 5));
  CHECK_THROWS_AS(Host(-1), std::runtime_error);
  CHECK_THROWS_AS(OnDevice(queue, 1UL << 31), std::runtime_error);
  CHECK_THROWS_AS(Host(edm::kUninitialized).buffer(), std::logic_error);

  std::array const sizes{5, 2};
  CHECK((GraphCollection(queue, wide, 2).size() == sizes && GraphCollection(queue, sizes).size() == sizes));
  CHECK((GraphCollection({{5, 2}}, device).size() == sizes && PortableHostCollection<Graph>(5, 2U).size() == sizes));
  CHECK_THROWS_AS(GraphCollection(queue, std::array{5, -2}), std::runtime_error);
}

TEST_CASE("a collection is its layout in an aligned buffer, and a constant one can only be read") {
  using Host = PortableHostCollection<Points>;
  Host points(33);
  Host const& fixed = points;
  static_assert(std::is_same_v<decltype(*fixed), Points::ConstView const&>);
  static_assert(std::is_same_v<decltype(points.view()), Points::View&>);
  static_assert(std::is_same_v<decltype(fixed.buffer()), const_host_buffer<std::byte[]>>);
  CHECK(alpaka::getExtentProduct(points.buffer()) == Points::computeDataSize(33));
  CHECK(static_cast<void const*>(points.const_buffer().data()) == fixed->metadata().addressOf_x());
  CHECK(reinterpret_cast<std::uintptr_t>(points.buffer().data()) % 128 == 0);
  points.zeroInitialise();
  points->y(32) = 4;
  points->scale() = 5;

  Host const moved = std::move(points);
  Host copy(33);
  copy.deepCopy(moved.view());
  CHECK((copy->y(32) == 4 && copy->y(31) == 0 && copy->scale() == 5));
  CHECK_THROWS_AS(Host(32).deepCopy(moved.view()), std::runtime_error);
}

TEST_CASE("collections and objects go to a kernel and come back") {
  Queue queue(devices<Platform>().at(0));
  PortableHostCollection<Graph> input(queue, 100, 3);
  input.zeroInitialise();
  input->points().scale() = 8;
  input->points()[99].x() = 1;
  PortableHostObject<Totals> const start(queue, 11, edm::StdArray<float, 2>{1, 2});

  auto sent = CopyToDevice<PortableHostCollection<Graph>>::copyAsync(queue, input);
  auto totals = CopyToDevice<PortableHostObject<Totals>>::copyAsync(queue, start);
  static_assert(std::is_same_v<decltype(sent), GraphCollection>);
  static_assert(std::is_same_v<decltype(totals), ALPAKA_ACCELERATOR_NAMESPACE::PortableObject<Totals>>);
  GraphCollection graph(queue, sent.size());
  graph.deepCopy(queue, sent.const_view());
  sent.zeroInitialise(queue);
  alpaka::exec<Acc1D>(queue, make_workdiv<Acc1D>(2, 32), Fill{}, graph.view(), totals.data());
  PortableHostCollection<Graph> const result = toHost(queue, std::move(graph)),
                                      cleared = toHost(queue, std::move(sent));
  PortableHostObject<Totals> const sums = toHost(queue, std::move(totals));
  alpaka::wait(queue);
  CHECK((result->targetX(2) == 100 && cleared->points().scale() == 0));
  CHECK((sums->rows == 111 && sums.const_value().ends == edm::StdArray<float, 2>{1, 8}));
}

TEST_CASE("an object can be moved to one device, or to all") {
  static_assert(std::is_same_v<::PortableObject<Device, Totals>, ::PortableObject<Totals, Device>>);
  Queue queue(devices<Platform>().at(0));
  edm::StdArray<float, 2> const ends{};
  MoveToDeviceCache<Device, PortableHostObject<Totals>> const cache(PortableHostObject<Totals>(host(), 3, ends));
  auto const moved = moveToDeviceAsync(queue, PortableHostObject<Totals>(queue, 4, ends));
  auto fromCache = make_host_buffer<Totals>(queue), fromMoved = make_host_buffer<Totals>(queue);
  alpaka::memcpy(queue, fromCache, cache.get(queue).buffer());
  alpaka::memcpy(queue, fromMoved, moved.buffer());
  alpaka::wait(queue);
  CHECK((fromCache->rows == 3 && fromMoved->rows == 4));
}

TEST_CASE("a host buffer has a copy on the device") {
  Queue queue(devices<Platform>().at(0));
  auto values = make_host_buffer<int[]>(queue, 3), back = make_host_buffer<int[]>(queue, 3);
  auto one = make_host_buffer<int>(queue), oneBack = make_host_buffer<int>(queue);
  std::fill(values.begin(), values.end(), *one = 6);
  alpaka::memcpy(queue, back, CopyToDevice<host_buffer<int[]>>::copyAsync(queue, values));
  alpaka::memcpy(queue, oneBack, CopyToDevice<host_buffer<int>>::copyAsync(queue, one));
  alpaka::wait(queue);
  CHECK(back[2] + *oneBack == 12);
}

TEST_CASE("an index out of range stops a kernel", "[.][fault]") {
  Queue queue(devices<Platform>().at(0));
  ::PortableCollection<Device, Links> links(queue, 3);
  auto const overrun = [&] {
    alpaka::exec<Acc1D>(queue, make_workdiv<Acc1D>(1, 1), Overrun{}, links.view());
    alpaka::wait(queue);
  };
  constexpr bool isSerial = std::is_same_v<Device, alpaka::DevCpu>;
  using Error = std::conditional_t<isSerial, std::out_of_range, std::runtime_error>;
  CHECK_THROWS_AS(overrun(), Error);
}

TEST_CASE("a StdArray is an aggregate that converts to and from std::array") {
  static_assert(std::is_aggregate_v<edm::StdArray<int, 3>> && std::is_trivially_copyable_v<edm::StdArray<int, 3>>);
  static_assert(edm::StdArray<int, 3>{{1, 2, 3}}.back() == 3);
  edm::StdArray<int, 3> array{};
  array = std::array{4, 5, 6};
  std::array<int, 3> const plain = array;
  CHECK(plain == std::array{4, 5, 6});
  std::ostringstream text;
  text << array;
  CHECK(text.str() == "{4, 5, 6}");
}
