#include "FWCore/Histograms/interface/detail/ThreadCopies.h"

#include <algorithm>
#include <atomic>
#include <new>
#include <utility>

namespace septum::internal {

  namespace {
    /// A thread that ends leaves its copies to the next new one, or short-lived threads would use up the memory.
    class InheritedTable {
    public:
      InheritedTable() {
        std::scoped_lock const lock(left().mutex);
        if (!left().tables.empty()) {
          byId = std::move(left().tables.back());
          left().tables.pop_back();
        }
      }
      InheritedTable(InheritedTable const&) = delete;
      InheritedTable& operator=(InheritedTable const&) = delete;
      ~InheritedTable() {
        copiesOfThread = {};
        std::scoped_lock const lock(left().mutex);
        left().tables.push_back(std::move(byId));
      }

      std::vector<double*> byId;

    private:
      struct Left {
        std::mutex mutex;
        std::vector<std::vector<double*>> tables;
      };

      /// Never freed, since threads may end after static objects have.
      static Left& left() {
        static auto* const instance = new Left;
        return *instance;
      }
    };

    std::atomic<std::size_t> nextCopiesId = 0;
  }  // namespace

  __thread CopiesOfThread copiesOfThread __attribute__((tls_model("initial-exec"))) = {};

  ThreadCopies::ThreadCopies(std::size_t numbers) : id_(nextCopiesId++), numbers_(numbers) {}

  double* ThreadCopies::makeMine() {
    thread_local InheritedTable table;
    table.byId.resize(std::max(table.byId.size(), id_ + 1));
    copiesOfThread = {table.byId.data(), table.byId.size()};
    if (!table.byId[id_]) {
      // The padding keeps other threads' copies out of its last cache line. Pages that no fill touches cost nothing.
      constexpr std::size_t padding = 8;
      std::unique_ptr<double[], Free> copy(static_cast<double*>(std::calloc(numbers_ + padding, sizeof(double))));
      if (!copy)
        throw std::bad_alloc();
      std::scoped_lock const lock(mutex_);
      table.byId[id_] = copies_.emplace_back(std::move(copy)).get();
    }
    return table.byId[id_];
  }

  void ThreadCopies::moveTo(double* total) {
    std::scoped_lock const lock(mutex_);
    for (auto const& copy : copies_)
      for (std::size_t number = 0; number < numbers_; ++number)
        if (copy[number] != 0) {
          double const part = std::exchange(copy[number], 0);
          if (total)
            total[number] += part;
        }
  }

}  // namespace septum::internal
