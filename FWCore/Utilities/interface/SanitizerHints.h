#pragma once

// TBB's library is not instrumented, so the thread sanitizer cannot see that it hands a task over in good order.
#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#define SEPTUM_TELL_SANITIZER(what, address) __tsan_##what(address)
#else
#define SEPTUM_TELL_SANITIZER(what, address)
#endif
