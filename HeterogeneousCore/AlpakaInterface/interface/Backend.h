#pragma once

#include <cstddef>
#include <string_view>

#include "FWCore/Utilities/interface/Exception.h"

namespace septum::internal::portable {
  inline constexpr std::string_view backendSuffixes[] = {"SerialSync", "CudaAsync", "ROCmAsync", "TbbAsync"};
}

namespace cms::alpakatools {

  enum class Backend : unsigned short { SerialSync, CudaAsync, ROCmAsync, TbbAsync, size };

  inline std::string_view toString(Backend backend) {
    if (backend >= Backend::size)
      throw ::cms::Exception("EnumNotFound") << "There is no alpaka back end " << static_cast<unsigned>(backend) << '.';
    return ::septum::internal::portable::backendSuffixes[static_cast<std::size_t>(backend)];
  }

  inline Backend toBackend(std::string_view name) {
    for (unsigned short index = 0; Backend{index} != Backend::size; ++index)
      if (name == toString(Backend{index}))
        return Backend{index};
    throw ::cms::Exception("EnumNotFound")
        << "There is no alpaka back end '" << name << "'. They are SerialSync, CudaAsync, ROCmAsync and TbbAsync.";
  }

}  // namespace cms::alpakatools
