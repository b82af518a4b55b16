#pragma once

#include <string>
#include <utility>

// What edm::Service<ROCmInterface> tells of the job's back end, which may be the CPU.
class ROCmInterface {
public:
  ROCmInterface() = default;
  ROCmInterface(ROCmInterface const&) = delete;
  ROCmInterface& operator=(ROCmInterface const&) = delete;
  virtual ~ROCmInterface() = default;

  virtual bool enabled() const = 0;
  virtual int numberOfDevices() const = 0;
  // Major and minor version; throws std::out_of_range if there is no such device.
  virtual std::pair<int, int> computeCapability(int device) const = 0;
  // "rocm", "cuda" or "cpu".
  virtual std::string backendName() const = 0;
};
