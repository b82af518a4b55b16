#pragma once

// CMSSW needs these to send products between processes, which Septum never does.
#define DEFINE_TRIVIAL_SERIALISER_PLUGIN(...) static_assert(true)
#define DEFINE_TRIVIAL_SERIALISER_PLUGIN_DEVICE(...) static_assert(true)
