#pragma once

// The list of a layout's items, for the preprocessor. An item is `(ifData, ifInRows, placeOfText, name, ...)`:
// two of KEEP and DROP, one of the TEXT macros, its name, and then its type or its text.

#define SEPTUM_DETAIL_SOA_KEEP(...) __VA_ARGS__
#define SEPTUM_DETAIL_SOA_DROP(...)

#define SEPTUM_DETAIL_SOA_NO_TEXT(row, constRow, view, constView) SEPTUM_DETAIL_SOA_DROP
#define SEPTUM_DETAIL_SOA_ROW_TEXT(row, constRow, view, constView) SEPTUM_DETAIL_SOA_##row
#define SEPTUM_DETAIL_SOA_CONST_ROW_TEXT(row, constRow, view, constView) SEPTUM_DETAIL_SOA_##constRow
#define SEPTUM_DETAIL_SOA_VIEW_TEXT(row, constRow, view, constView) SEPTUM_DETAIL_SOA_##view
#define SEPTUM_DETAIL_SOA_CONST_VIEW_TEXT(row, constRow, view, constView) SEPTUM_DETAIL_SOA_##constView

#define SEPTUM_DETAIL_SOA_DATA(ifInRows, name, ...) \
  (SEPTUM_DETAIL_SOA_KEEP, SEPTUM_DETAIL_SOA_##ifInRows, SEPTUM_DETAIL_SOA_NO_TEXT, name, __VA_ARGS__)
#define SEPTUM_DETAIL_SOA_METHODS(place, ...) \
  (SEPTUM_DETAIL_SOA_DROP, SEPTUM_DETAIL_SOA_DROP, SEPTUM_DETAIL_SOA_##place##_TEXT, methods, __VA_ARGS__)

// Sixteen at a time, from a list padded with empty ones. Recursion would scan all that it makes hundreds of times.
#define SEPTUM_DETAIL_SOA_ONE(action, ...) __VA_OPT__(action __VA_ARGS__)
#define SEPTUM_DETAIL_SOA_FOUR(action, a, b, c, d) \
  SEPTUM_DETAIL_SOA_ONE(action, a)                 \
  SEPTUM_DETAIL_SOA_ONE(action, b) SEPTUM_DETAIL_SOA_ONE(action, c) SEPTUM_DETAIL_SOA_ONE(action, d)
#define SEPTUM_DETAIL_SOA_SIXTEEN(action, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, ...) \
  SEPTUM_DETAIL_SOA_FOUR(action, a, b, c, d)                                                   \
  SEPTUM_DETAIL_SOA_FOUR(action, e, f, g, h)                                                   \
  SEPTUM_DETAIL_SOA_FOUR(action, i, j, k, l) SEPTUM_DETAIL_SOA_FOUR(action, m, n, o, p)
#define SEPTUM_DETAIL_SOA_SKIP(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, ...) __VA_ARGS__
#define SEPTUM_DETAIL_SOA_AFTER16(...) SEPTUM_DETAIL_SOA_SKIP(__VA_ARGS__, , , , , , , , , , , , , , , , )
#define SEPTUM_DETAIL_SOA_AFTER48(...) \
  SEPTUM_DETAIL_SOA_AFTER16(SEPTUM_DETAIL_SOA_AFTER16(SEPTUM_DETAIL_SOA_AFTER16(__VA_ARGS__)))
#define SEPTUM_DETAIL_SOA_EACH16(action, ...) \
  SEPTUM_DETAIL_SOA_SIXTEEN(action, __VA_ARGS__, , , , , , , , , , , , , , , , )
#define SEPTUM_DETAIL_SOA_EACH48(action, ...)                              \
  SEPTUM_DETAIL_SOA_EACH16(action, __VA_ARGS__)                            \
  SEPTUM_DETAIL_SOA_EACH16(action, SEPTUM_DETAIL_SOA_AFTER16(__VA_ARGS__)) \
  SEPTUM_DETAIL_SOA_EACH16(action, SEPTUM_DETAIL_SOA_AFTER16(SEPTUM_DETAIL_SOA_AFTER16(__VA_ARGS__)))
#define SEPTUM_DETAIL_SOA_EACH(action, ...)                                \
  SEPTUM_DETAIL_SOA_EACH48(action, __VA_ARGS__)                            \
  SEPTUM_DETAIL_SOA_EACH48(action, SEPTUM_DETAIL_SOA_AFTER48(__VA_ARGS__)) \
  SEPTUM_DETAIL_SOA_EACH48(action, SEPTUM_DETAIL_SOA_AFTER48(SEPTUM_DETAIL_SOA_AFTER48(__VA_ARGS__)))

#define SEPTUM_DETAIL_SOA_ONE_TOO_MANY(...) static_assert(false, "A layout takes at most 144 items");
#define SEPTUM_DETAIL_SOA_REFUSE_MORE(...) \
  SEPTUM_DETAIL_SOA_EACH16(                \
      SEPTUM_DETAIL_SOA_ONE_TOO_MANY,      \
      SEPTUM_DETAIL_SOA_AFTER48(SEPTUM_DETAIL_SOA_AFTER48(SEPTUM_DETAIL_SOA_AFTER48(__VA_ARGS__))))
