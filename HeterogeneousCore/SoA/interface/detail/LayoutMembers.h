#pragma once

// What only GENERATE_SOA_LAYOUT expands to: the accessors of columns, and rows.

#include "HeterogeneousCore/SoA/interface/detail/CommonMembers.h"
#include "HeterogeneousCore/SoA/interface/detail/RowValues.h"

namespace septum::internal::soa {

  // For layouts that are tables. HeterogeneousCore/Portable defines them.
  template <class Item>
  struct TableValue;
  template <class Layout>
  struct TableSchemaOf;

}  // namespace septum::internal::soa

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
// clang-format off

#define SEPTUM_DETAIL_SOA_PLACE(name) this->septumPlaces_.addresses[septumAt_##name], this->septumPlaces_.sizes[0]
#define SEPTUM_DETAIL_SOA_CHECKED_INDEX \
  ::septum::internal::soa::checked<septumChecking>(septumIndex, this->septumPlaces_.sizes[0])

#define SEPTUM_DETAIL_SOA_ADDRESS_OF(ifData, ifInRows, text, name, ...) ifData(                                   \
  SEPTUM_DETAIL_SOA_FUNCTION auto* addressOf_##name() const {                                                     \
    return static_cast<SeptumStored<SeptumItem_##name>*>(this->septumPlaces.addresses[septumAt_##name]);          \
  }                                                                                                               \
  SOA_HOST_DEVICE ::septum::internal::soa::Parameters<SeptumStored<SeptumItem_##name>> parametersOf_##name() const { \
    return {addressOf_##name()};                                                                                  \
  })

#define SEPTUM_DETAIL_SOA_IN_VIEW(ifInRows, name, isConst, constness)                                              \
  SEPTUM_DETAIL_SOA_FUNCTION decltype(auto) name() constness {                                                     \
    return SeptumItem_##name::template whole<isConst>(SEPTUM_DETAIL_SOA_PLACE(name));                              \
  }                                                                                                                \
  ifInRows(SEPTUM_DETAIL_SOA_FUNCTION decltype(auto) name(SeptumIndex<septumChecking> septumIndex) constness {     \
    return SeptumItem_##name::template at<isConst>(SEPTUM_DETAIL_SOA_PLACE(name), SEPTUM_DETAIL_SOA_CHECKED_INDEX); \
  })
#define SEPTUM_DETAIL_SOA_VIEW_READER(ifData, ifInRows, text, name, ...) \
  ifData(SEPTUM_DETAIL_SOA_IN_VIEW(ifInRows, name, true, const))
#define SEPTUM_DETAIL_SOA_VIEW_WRITER(ifData, ifInRows, text, name, ...) \
  ifData(using SeptumBase::name; SEPTUM_DETAIL_SOA_IN_VIEW(ifInRows, name, false, ))

#define SEPTUM_DETAIL_SOA_IN_ROW(name, isConst, constness)                                       \
  SEPTUM_DETAIL_SOA_FUNCTION decltype(auto) name() constness {                                   \
    return SeptumItem_##name::template at<isConst>(SEPTUM_DETAIL_SOA_PLACE(name), septumIndex_); \
  }
#define SEPTUM_DETAIL_SOA_ROW_READER(ifData, ifInRows, text, name, ...) \
  ifInRows(SEPTUM_DETAIL_SOA_IN_ROW(name, true, const)) text(DROP, KEEP, DROP, DROP)(__VA_ARGS__) public:
#define SEPTUM_DETAIL_SOA_ROW_WRITER(ifData, ifInRows, text, name, ...) \
  ifInRows(SEPTUM_DETAIL_SOA_IN_ROW(name, false, )) text(KEEP, DROP, DROP, DROP)(__VA_ARGS__) public:
#define SEPTUM_DETAIL_SOA_CELL(ifData, ifInRows, text, name, ...) \
  ifInRows(, ::septum::internal::soa::Cell<septumAt_##name, SeptumItem_##name>)

#define SEPTUM_DETAIL_SOA_ROW_STATE(Row)                                                                      \
  private:                                                                                                    \
    friend struct ::septum::internal::soa::Access;                                                            \
    typename SeptumShape::Places septumPlaces_;                                                               \
    size_type septumIndex_;                                                                                   \
                                                                                                              \
  public:                                                                                                     \
    SEPTUM_DETAIL_SOA_FUNCTION Row(::septum::internal::soa::FromPlaces,                                       \
                                   typename SeptumShape::Places const& septumPlaces, size_type septumIndex)   \
        : septumPlaces_(SeptumShape::within(septumPlaces)), septumIndex_(septumIndex) {}                      \
    Row(Row const&) = default;

/// Neither row derives from the other: users' methods call accessors and each other by their bare names, which are not
/// looked up in a template's base.
#define SEPTUM_DETAIL_SOA_ROWS(...)                                                                                \
  using SeptumValues =                                                                                             \
      ::septum::internal::soa::RowValues<void SEPTUM_DETAIL_SOA_EACH(SEPTUM_DETAIL_SOA_CELL, __VA_ARGS__)>;        \
  struct const_element {                                                                                           \
    SEPTUM_DETAIL_SOA_ROW_STATE(const_element)                                                                     \
    const_element& operator=(const_element const&) = delete;                                                       \
    SEPTUM_DETAIL_SOA_EACH(SEPTUM_DETAIL_SOA_ROW_READER, __VA_ARGS__)                                              \
  };                                                                                                               \
  struct element {                                                                                                 \
    SEPTUM_DETAIL_SOA_ROW_STATE(element)                                                                           \
    SEPTUM_DETAIL_SOA_FUNCTION operator const_element() const { return {{}, septumPlaces_, septumIndex_}; }        \
    SEPTUM_DETAIL_SOA_ASSIGNMENT(element, SeptumValues::copy(*this, septumFrom))                                   \
    SEPTUM_DETAIL_SOA_ASSIGNMENT(const_element, SeptumValues::copy(*this, septumFrom))                             \
    SEPTUM_DETAIL_SOA_ASSIGNMENT(SeptumValues, septumFrom.assignTo(*this))                                         \
    SEPTUM_DETAIL_SOA_EACH(SEPTUM_DETAIL_SOA_ROW_READER, __VA_ARGS__)                                              \
    SEPTUM_DETAIL_SOA_EACH(SEPTUM_DETAIL_SOA_ROW_WRITER, __VA_ARGS__)                                              \
  };
#define SEPTUM_DETAIL_SOA_ASSIGNMENT(From, action)                        \
  SEPTUM_DETAIL_SOA_FUNCTION element& operator=(From const& septumFrom) { \
    action;                                                               \
    return *this;                                                         \
  }

#define SEPTUM_DETAIL_SOA_SUBSCRIPT(Name, Row, constness)                                             \
  using Row = typename Name::Row;                                                                     \
  SEPTUM_DETAIL_SOA_FUNCTION Row operator[](SeptumIndex<septumChecking> septumIndex) constness {      \
    return {{}, this->septumPlaces_, SEPTUM_DETAIL_SOA_CHECKED_INDEX};                                \
  }

#define SEPTUM_DETAIL_SOA_TABLE_VALUE(ifData, ifInRows, text, name, ...) \
  ifData(SeptumTableValue<SeptumItem_##name> name;)
#define SEPTUM_DETAIL_SOA_TABLE_FIELD(ifData, ifInRows, text, name, ...) \
  ifData(SeptumField<SeptumTableValue<SeptumItem_##name>> name;)
#define SEPTUM_DETAIL_SOA_TABLE_PAIR(ifData, ifInRows, text, name, ...) \
  ifData(septumVisit(septumLeft.name, septumRight.name);)

/// What SEPTUM_TABLE would declare for these columns. None of it is instantiated unless `septum::RowOf` is used.
#define SEPTUM_DETAIL_SOA_TABLE(Name, ...)                                                                     \
  template <class SeptumItem>                                                                                  \
  using SeptumTableValue = typename ::septum::internal::soa::TableValue<SeptumItem>::Type;                     \
  struct SeptumRow {                                                                                           \
    using SeptumSchema = ::septum::internal::soa::TableSchemaOf<Name>;                                         \
    SEPTUM_DETAIL_SOA_EACH(SEPTUM_DETAIL_SOA_TABLE_VALUE, __VA_ARGS__)                                         \
  };                                                                                                           \
  template <template <class> class SeptumField>                                                                \
  struct SeptumFields {                                                                                        \
    SEPTUM_DETAIL_SOA_EACH(SEPTUM_DETAIL_SOA_TABLE_FIELD, __VA_ARGS__)                                         \
  };                                                                                                           \
  template <class SeptumLeft, class SeptumRight, class SeptumVisit>                                            \
  SOA_HOST_DEVICE static void septumPairUp(SeptumLeft& septumLeft, SeptumRight& septumRight,                   \
                                           SeptumVisit septumVisit) {                                          \
    SEPTUM_DETAIL_SOA_EACH(SEPTUM_DETAIL_SOA_TABLE_PAIR, __VA_ARGS__)                                          \
  }

#define SEPTUM_DETAIL_SOA_COLUMN_MEMBERS(Name, ...)                                                   \
  template <int septumChecking>                                                                       \
  using SeptumIndex = ::septum::internal::soa::Index<septumChecking>;                                 \
  template <class SeptumBase>                                                                         \
  struct SeptumMetadata : SeptumBase {                                                                \
    template <class SeptumItem>                                                                       \
    using SeptumStored =                                                                              \
        ::septum::internal::soa::ConstIf<SeptumBase::septumIsConst, typename SeptumItem::Stored>;     \
    SEPTUM_DETAIL_SOA_EACH(SEPTUM_DETAIL_SOA_ADDRESS_OF, __VA_ARGS__)                                 \
  };                                                                                                  \
  SEPTUM_DETAIL_SOA_ROWS(__VA_ARGS__)                                                                 \
  SEPTUM_DETAIL_SOA_VIEWS(Name,                                                                       \
                          (SEPTUM_DETAIL_SOA_SUBSCRIPT(Name, const_element, const)                    \
                           SEPTUM_DETAIL_SOA_EACH(SEPTUM_DETAIL_SOA_VIEW_READER, __VA_ARGS__)         \
                           SEPTUM_DETAIL_SOA_EACH(SEPTUM_DETAIL_SOA_CONST_VIEW_METHODS, __VA_ARGS__)), \
                          (using SeptumBase::operator[];                                              \
                           SEPTUM_DETAIL_SOA_SUBSCRIPT(Name, element, )                               \
                           SEPTUM_DETAIL_SOA_EACH(SEPTUM_DETAIL_SOA_VIEW_WRITER, __VA_ARGS__)         \
                           SEPTUM_DETAIL_SOA_EACH(SEPTUM_DETAIL_SOA_VIEW_METHODS, __VA_ARGS__)))      \
  SEPTUM_DETAIL_SOA_TABLE(Name, __VA_ARGS__)

// clang-format on
// NOLINTEND(bugprone-macro-parentheses)
