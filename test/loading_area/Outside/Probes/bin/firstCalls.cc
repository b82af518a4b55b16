// Many threads make the process's first HIP calls together; it then ends with completions outstanding.

#include <atomic>
#include <cstdio>
#include <latch>
#include <thread>
#include <vector>

#include "HeterogeneousCore/ROCmUtilities/interface/Stream.h"
#include "HeterogeneousTest/ROCmOpaque/interface/DeviceAdditionOpaque.h"

int main() {
  constexpr int threadCount = 16;
  std::latch start(threadCount);
  std::atomic<int> right = 0;
  std::vector<std::thread> threads;
  threads.reserve(threadCount);
  for (int index = 0; index < threadCount; ++index) {
    threads.emplace_back([&, in = static_cast<float>(index)] {
      float out = -1;
      start.arrive_and_wait();
      cms::rocmtest::opaque_add_vectors_f(&in, &in, &out, 1);
      right += out == 2 * in;
      septum::whenDone(nullptr, [](auto const&) {});
    });
  }
  for (auto& thread : threads) {
    thread.join();
  }
  std::printf("%d of %d right\n", right.load(), threadCount);
}
