#pragma once

#include <string>
#include <type_traits>

#include "FWCore/Table/interface/detail/TableLayout.h"
#include "HeterogeneousCore/Device/interface/detail/DeviceModule.h"
#include "HeterogeneousCore/Device/interface/detail/HostProduct.h"

// What a device module reads and puts. Each is a member of the module: both the declaration and the handle.
namespace septum::device {

  /// A table of the event, whether a host module or a device module has put it.
  template <TableRow Row>
  class Input {
    using Host = internal::offload::HostProduct<Row>;

  public:
    Input(internal::offload::DeviceModule* module, edm::InputTag const& tag)
        : port_(internal::offload::declareInput(*module,
                                                internal::wantedType<internal::offload::OnDevice<Row>>,
                                                internal::wantedType<typename Host::Type>,
                                                Host::layout,
                                                &Host::countAdjacent,
                                                tag)) {}
    /// The tag is the module's parameter of this name.
    Input(internal::offload::DeviceModule* module, std::string const& parameter)
        : Input(module, internal::offload::parametersOfNewModule().getParameter<edm::InputTag>(parameter)) {}

  private:
    friend class Queue;

    internal::offload::Port port_;
  };

  /// A table that device modules read where it is, and host modules as a `Table<Row>`.
  template <TableRow Row>
  class Output {
    using Host = internal::offload::HostProduct<Row>;

  public:
    explicit Output(internal::offload::DeviceModule* module, std::string const& instance = {})
        : port_(internal::offload::declareOutput(*module,
                                                 internal::productTypeOf<internal::offload::OnDevice<Row>>,
                                                 internal::productTypeOf<typename Host::Type>,
                                                 Host::layout,
                                                 instance)) {}

  private:
    friend class Queue;

    internal::offload::Port port_;
  };

  /// What can be copied to a device as it is.
  template <class T>
  concept PlainData = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>;

  /// EventSetup data, a `Table` or a plain struct, which is uploaded once for each device and interval.
  template <class T, class Record>
  class Constants {
    static_assert(internal::IsTable<T> || PlainData<T>, "Constants must be a septum::Table or trivially copyable");

  public:
    explicit Constants(internal::offload::DeviceModule* module, edm::ESInputTag const& tag = {})
        : token_(module->esConsumes<T, Record>(tag)) {}

  private:
    friend class Queue;

    edm::ESGetToken<T, Record> token_;
  };

}  // namespace septum::device
