#pragma once

/// Precedes a template that calls a user's function. nvcc would warn where host code gives it one for the host alone.
#ifdef __NVCC__
#define SEPTUM_DETAIL_CALLS_USERS _Pragma("nv_exec_check_disable")
#else
#define SEPTUM_DETAIL_CALLS_USERS
#endif
