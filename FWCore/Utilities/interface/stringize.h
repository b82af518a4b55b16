#pragma once

/// Expands the macros in its argument, and quotes the result.
#define EDM_STRINGIZE(...) SEPTUM_DETAIL_QUOTE(__VA_ARGS__)
#define SEPTUM_DETAIL_QUOTE(...) #__VA_ARGS__
