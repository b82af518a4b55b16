#pragma once

// ONNX Runtime's C++ interface, which its packages put in different folders.

#if __has_include(<onnxruntime_cxx_api.h>)
#include <onnxruntime_cxx_api.h>
#else
#error "ONNX Runtime is not installed, or the BuildFile.xml lacks <use name=\"PhysicsTools/ONNXRuntime\"/>"
#endif
