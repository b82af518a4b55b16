#pragma once

#include <cstdint>

#include <hip/hip_runtime.h>

#include "FWCore/Framework/interface/EventSetupRecord.h"
#include "FWCore/Table/interface/Table.h"

namespace devtest {

  using Value = std::uint64_t;

  // Columns of every width, an array, and more columns than one launch of Septum's own kernels takes.
  SEPTUM_TABLE(Item,
               (bool, isOdd),
               (Value, value),
               (std::int16_t, low),
               (float, half),
               (std::uint8_t, a),
               (std::uint8_t, b),
               (std::uint8_t, c),
               (std::uint8_t, d),
               (std::uint8_t, e),
               (std::uint8_t, f),
               (std::uint8_t, g),
               (std::uint8_t, h),
               (std::int16_t[3], near),
               (double, last));

  /// The value decides every column.
  __host__ __device__ inline Item itemOf(Value value) {
    auto const byte = [=](unsigned offset) { return static_cast<std::uint8_t>(value + offset); };
    return {value % 2 == 1,
            value,
            static_cast<std::int16_t>(value % 30000),
            static_cast<float>(value % 1000) / 2,
            byte(1),
            byte(2),
            byte(3),
            byte(4),
            byte(5),
            byte(6),
            byte(7),
            byte(8),
            {byte(9), byte(10), byte(11)},
            static_cast<double>(value % 77777)};
  }

  __host__ __device__ inline bool isIntact(Item const& item) {
    Item const right = itemOf(item.value);
    return item.isOdd == right.isOdd && item.low == right.low && item.half == right.half && item.a == right.a &&
           item.b == right.b && item.c == right.c && item.d == right.d && item.e == right.e && item.f == right.f &&
           item.g == right.g && item.h == right.h && item.near[0] == right.near[0] && item.near[1] == right.near[1] &&
           item.near[2] == right.near[2] && item.last == right.last;
  }

  /// Depends on the rows' order.
  __host__ __device__ inline Value hashOf(septum::TableView<Item const> items) {
    Value hash = items.size();
    for (std::size_t row = 0; row < items.size(); ++row)
      hash = (hash * 31 + items[row].value) % 1000003;
    return hash;
  }

  SEPTUM_TABLE(Gain, (unsigned, factor));

  struct Pedestal {
    Value value;
  };

  class GainRecord : public edm::eventsetup::EventSetupRecordImplementation<GainRecord> {};

}  // namespace devtest
