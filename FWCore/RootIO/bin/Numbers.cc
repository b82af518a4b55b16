#include "FWCore/RootIO/bin/Numbers.h"

#include <TArrayD.h>
#include <TArrayF.h>
#include <TArrayI.h>
#include <TArrayL.h>
#include <TArrayL64.h>
#include <TArrayS.h>
#include <TMatrixT.h>
#include <TMatrixTSym.h>
#include <TVectorT.h>

#include <array>
#include <map>
#include <span>
#include <string>
#include <typeindex>
#include <vector>

#include "FWCore/RootIO/bin/Refusal.h"

namespace septum::internal::merging {

  namespace {
    template <class T>
    concept Map = requires { typename T::mapped_type; };

    auto elementsOf(auto& container) {
      if constexpr (requires { container.GetMatrixArray(); })
        return std::span(container.GetMatrixArray(), container.GetNoElements());
      else if constexpr (requires { container.GetArray(); })
        return std::span(container.GetArray(), container.GetSize());
      else
        return std::span(container);
    }

    /// The ranges of its indices.
    std::array<long, 4> indicesOf(auto const& container) {
      if constexpr (requires { container.GetRowLwb(); })
        return {container.GetRowLwb(), container.GetRowUpb(), container.GetColLwb(), container.GetColUpb()};
      else if constexpr (requires { container.GetLwb(); })
        return {container.GetLwb(), container.GetUpb()};
      else
        return {std::ssize(elementsOf(container))};
    }

    template <class T>
    void addNumbers(T& sum, T const& part) {
      if constexpr (std::is_integral_v<T>) {
        if (__builtin_add_overflow(sum, part, &sum))
          throw Refusal("a sum is too large for its integers");
      } else if constexpr (std::is_floating_point_v<T>) {
        sum += part;
      } else if constexpr (Map<T>) {
        for (auto const& [key, value] : part)
          addNumbers(sum[key], value);
      } else if (elementsOf(sum).empty()) {
        if constexpr (requires { sum.ResizeTo(part); })
          sum.ResizeTo(part);
        sum = part;
      } else if (!elementsOf(part).empty()) {
        if (indicesOf(sum) != indicesOf(part))
          throw Refusal("its size differs. Keep a list of values in a tree, and give a sum one size in every part");
        for (std::size_t index = 0; index != elementsOf(sum).size(); ++index)
          addNumbers(elementsOf(sum)[index], elementsOf(part)[index]);
      }
    }

    template <class T>
    void visitNumbers(T const& container, std::function<void(double)> const& visit) {
      if constexpr (std::is_arithmetic_v<T>)
        visit(static_cast<double>(container));
      else if constexpr (Map<T>)
        for (auto const& entry : container)
          visitNumbers(entry.second, visit);
      else
        for (auto const& element : elementsOf(container))
          visitNumbers(element, visit);
    }

    using Containers = std::map<std::type_index, NumberContainer>;

    template <class... Types>
    void learn(Containers& known) {
      ((known[typeid(Types)] = {[](void* sum, void const* part) {
                                  addNumbers(*static_cast<Types*>(sum), *static_cast<Types const*>(part));
                                },
                                [](void const* container, std::function<void(double)> const& visit) {
                                  visitNumbers(*static_cast<Types const*>(container), visit);
                                }}),
       ...);
    }

    template <class... Numbers>
    void learnStandard(Containers& known) {
      learn<std::vector<Numbers>..., std::vector<std::vector<Numbers>>..., std::map<std::string, Numbers>...,
            std::map<int, Numbers>..., std::map<unsigned, Numbers>...>(known);
    }
  }  // namespace

  NumberContainer const* NumberContainer::find(TClass const& type) {
    static Containers const known = [] {
      Containers all;
      learn<TVectorT<float>, TVectorT<double>, TMatrixT<float>, TMatrixT<double>, TMatrixTSym<float>,
            TMatrixTSym<double>, TArrayS, TArrayI, TArrayL, TArrayL64, TArrayF, TArrayD, std::vector<short>,
            std::vector<unsigned short>>(all);
      learnStandard<int, unsigned, long, unsigned long, long long, unsigned long long, float, double>(all);
      return all;
    }();
    auto const found = type.GetTypeInfo() ? known.find(*type.GetTypeInfo()) : known.end();
    return found == known.end() ? nullptr : &found->second;
  }

}  // namespace septum::internal::merging
