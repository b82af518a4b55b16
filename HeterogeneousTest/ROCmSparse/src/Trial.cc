#include "HeterogeneousTest/ROCmSparse/src/Trial.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <limits>
#include <memory>
#include <stdexcept>

#include "FWCore/Utilities/interface/Exception.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Device.h"
#include "HeterogeneousTest/ROCmSparse/interface/SparseOpaque.h"
#include "HeterogeneousTest/ROCmSparse/src/Copies.h"

namespace septum::sparse::impl {
  namespace {

    // An array where a layer wants it. Copies share it.
    template <class T>
    class Operand {
    public:
      Operand(std::vector<T> values, bool isOnHost) : state_(std::make_shared<State>()) {
        state_->initial = std::move(values);
        state_->device = DeviceBuffer<T>(isOnHost ? 0 : state_->initial.size());
        restore();
      }

      T* data() const { return state_->device.size() > 0 ? state_->device.data() : state_->host.data(); }
      std::vector<T> const& initial() const { return state_->initial; }

      void restore() const {
        if (state_->device.size() > 0) {
          copyToDevice(state_->initial.data(), state_->device);
        } else {
          state_->host = state_->initial;
        }
      }

      std::vector<T> const& read() const {
        state_->host.resize(state_->initial.size());
        copyToHost(state_->device, state_->host.data());
        return state_->host;
      }

    private:
      struct State {
        std::vector<T> initial, host;
        DeviceBuffer<T> device;
      };
      std::shared_ptr<State> state_;
    };

    // The operands have few significant bits and random signs, so a row's sum is exact in any order. One lost entry
    // then shows even in a row of millions, as does a double that was rounded to float.
    int smallNumber(std::uint64_t key) {
      auto const bits = scrambled(key);
      return static_cast<int>(1 + bits % 4) * (bits & 4 ? 1 : -1);
    }

    template <class T>
    std::vector<T> smallNumbers(int size, std::uint64_t kind, T unit = 1) {
      std::vector<T> numbers(size);
      for (int index = 0; index < size; ++index) {
        numbers[index] = unit * static_cast<T>(smallNumber(kind << 32 | index));
      }
      return numbers;
    }

    template <class T>
    std::vector<T> valuesOf(Pattern const& pattern) {
      return smallNumbers<T>(pattern.entries(), 1, std::is_same_v<T, float> ? 1 : 1 + 0x1p-26);
    }

    [[noreturn]] void reportWrong(
        char const* function, char const* array, std::size_t index, double is, double wanted) {
      throw cms::Exception("WrongResult") << std::setprecision(17) << function << " on " << describeDevice() << " gave "
                                          << array << '[' << index << "] = " << is << ", not " << wanted << '.';
    }

    template <class T>
    void checkEqual(char const* function, char const* array, std::vector<T> const& is, std::vector<T> const& wanted) {
      if (auto const [left, right] = std::mismatch(is.begin(), is.end(), wanted.begin()); left != is.end()) {
        reportWrong(function, array, left - is.begin(), *left, *right);
      }
    }

    // `multiply` takes x and y.
    template <class T>
    Trial productTrial(char const* function,
                       Trials<T> const& trials,
                       T alpha,
                       T beta,
                       double matrixBytes,
                       std::function<void(T const*, T*)> multiply) {
      Pattern const& a = trials.pattern;
      Operand const x(smallNumbers<T>(a.columns, 2, 0.25), trials.layer.takesHostPointers);
      Operand const y(smallNumbers<T>(a.rows(), 3, beta == 0 ? NAN : 1), trials.layer.takesHostPointers);
      auto const check = [=, &a] {
        auto const values = valuesOf<T>(a);
        auto const& result = y.read();
        for (int row = 0; row < a.rows(); ++row) {
          double sum = 0, size = 0;
          for (int entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
            sum += values[entry] * x.initial()[a.indices[entry]];
            size = std::max(size, std::abs(sum));
          }
          // What is left to round is the scaling, of the whole sum or of a row's two parts.
          double const kept = beta == 0 ? 0 : double{beta} * y.initial()[row], wanted = alpha * sum + kept;
          double const scale = std::abs(alpha) * size + std::abs(kept);
          if (!(scale <= std::numeric_limits<T>::max())) {
            throw std::invalid_argument("alpha or beta is too large for this precision: the result overflows.");
          }
          double const tolerance = 8 * std::numeric_limits<T>::epsilon() * scale;
          if (!(std::abs(result[row] - wanted) <= tolerance + std::numeric_limits<T>::min())) {
            reportWrong(function, "y", row, result[row], wanted);
          }
        }
      };
      double const rows = a.rows(), rowsRead = beta == 0 ? 0 : rows;
      return {.prepare = [=] { y.restore(); },
              .call = [=] { multiply(x.data(), y.data()); },
              .check = check,
              .bytes = matrixBytes + sizeof(T) * (a.columns + rows + rowsRead),
              .operations = 2.0 * a.entries() + rows + 2 * rowsRead};
    }

    template <class T>
    struct CsrOperand {
      int rows, columns, entries;
      Operand<int> offsets, indices;
      Operand<T> values;

      CsrOperand(Pattern pattern, std::vector<T> numbers, bool isOnHost)
          : rows(pattern.rows()),
            columns(pattern.columns),
            entries(pattern.entries()),
            offsets(std::move(pattern.offsets), isOnHost),
            indices(std::move(pattern.indices), isOnHost),
            values(std::move(numbers), isOnHost) {}

      MutableCsr<T> view() const { return {rows, columns, entries, offsets.data(), indices.data(), values.data()}; }
      double offsetBytes() const { return sizeof(int) * (rows + 1.0); }
      double entryBytes() const { return static_cast<double>(sizeof(int) + sizeof(T)) * entries; }
    };

  }  // namespace

  template <Real T>
  Layer<T> Layer<T>::ofWrappers(wrapper::Algorithm algorithm) {
    auto const csrmv = [algorithm, analysis = std::shared_ptr<wrapper::Analysis<T>>()](
                           T alpha, Csr<T> const& a, T const* x, T beta, T* y) mutable {
      if (!analysis) {
        analysis = std::make_shared<wrapper::Analysis<T>>(a, algorithm);
      }
      wrapper::csrmv(alpha, a, x, beta, y, analysis.get());
    };
    return {false, csrmv, [](auto const&... arguments) { wrapper::ellmv<T>(arguments...); },
            [](auto... arguments) { wrapper::coo2csr(arguments...); },
            [algorithm](MutableCsr<T> const& a) { wrapper::csrsort(a, algorithm); }};
  }

  template <Real T>
  Layer<T> Layer<T>::ofOpaque() {
    return {true, opaque::csrmv<T>, opaque::ellmv<T>, opaque::coo2csr, opaque::csrsort<T>};
  }

  template <Real T>
  Trial Trials<T>::csrmv(T alpha, T beta) const {
    CsrOperand<T> const a(pattern, valuesOf<T>(pattern), layer.takesHostPointers);
    return productTrial<T>(
        "csrmv", *this, alpha, beta, a.offsetBytes() + a.entryBytes(),
        [=, csrmv = layer.csrmv](T const* x, T* y) { csrmv(alpha, a.view().readOnly(), x, beta, y); });
  }

  template <Real T>
  Trial Trials<T>::ellmv(T alpha, T beta, int width) const {
    Ell<T> const shape{pattern.rows(), pattern.columns, std::max(width, pattern.longestRow())};
    std::size_t const rows = shape.rows, places = rows * shape.width;
    auto const csrValues = valuesOf<T>(pattern);
    std::vector<int> ellIndices(places, -1);
    std::vector<T> ellValues(places, NAN);
    for (std::size_t row = 0; row < rows; ++row) {
      auto place = row;
      for (int entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry, place += rows) {
        ellIndices[place] = pattern.indices[entry];
        ellValues[place] = csrValues[entry];
      }
    }
    Operand const indices(std::move(ellIndices), layer.takesHostPointers);
    Operand const values(std::move(ellValues), layer.takesHostPointers);
    auto const bytes = static_cast<double>(sizeof(int) * places + sizeof(T) * pattern.entries());
    return productTrial<T>("ellmv", *this, alpha, beta, bytes, [=, ellmv = layer.ellmv](T const* x, T* y) {
      ellmv(alpha, {shape.rows, shape.columns, shape.width, indices.data(), values.data()}, x, beta, y);
    });
  }

  template <Real T>
  Trial Trials<T>::coo2csr() const {
    int const rows = pattern.rows(), entries = pattern.entries();
    std::vector<int> rowOfEntry(entries);
    for (int row = 0; row < rows; ++row) {
      std::fill(rowOfEntry.begin() + pattern.offsets[row], rowOfEntry.begin() + pattern.offsets[row + 1], row);
    }
    Operand const rowIndices(std::move(rowOfEntry), layer.takesHostPointers);
    Operand const offsets(std::vector<int>(pattern.offsets.size(), -1), layer.takesHostPointers);
    return {.prepare = [] {},
            .call = [=, coo2csr = layer.coo2csr] { coo2csr(rows, entries, rowIndices.data(), offsets.data()); },
            .check = [offsets, &wanted = pattern.offsets] { checkEqual("coo2csr", "offsets", offsets.read(), wanted); },
            .bytes = sizeof(int) * (rows + 1.0 + entries)};
  }

  template <Real T>
  Trial Trials<T>::csrsort() const {
    // A value depends on its row and column alone, so the order within one column does not matter.
    auto const valuesAt = [](Pattern const& a) {
      std::vector<T> values(a.entries());
      for (int row = 0; row < a.rows(); ++row) {
        for (int entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
          values[entry] = static_cast<T>(scrambled(std::uint64_t(row) << 32 | a.indices[entry]));
        }
      }
      return values;
    };
    Pattern shuffled = pattern;
    for (int row = 0; row < pattern.rows(); ++row) {
      for (int begin = pattern.offsets[row], entry = begin; entry < pattern.offsets[row + 1]; ++entry) {
        std::swap(shuffled.indices[entry], shuffled.indices[begin + scrambled(entry) % (entry - begin + 1)]);
      }
    }
    CsrOperand<T> const a(shuffled, valuesAt(shuffled), layer.takesHostPointers);
    auto const check = [=, &sorted = pattern] {
      checkEqual("csrsort", "indices", a.indices.read(), sorted.indices);
      checkEqual("csrsort", "values", a.values.read(), valuesAt(sorted));
    };
    return {.prepare = [a] { a.indices.restore(), a.values.restore(); },
            .call = [a, csrsort = layer.csrsort] { csrsort(a.view()); },
            .check = check,
            .bytes = a.offsetBytes() + 2 * a.entryBytes()};
  }

  template struct Layer<float>;
  template struct Layer<double>;
  template struct Trials<float>;
  template struct Trials<double>;

}  // namespace septum::sparse::impl
