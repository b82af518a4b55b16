#pragma once

#include <exception>
#include <functional>
#include <utility>
#include <vector>

namespace septum::internal {

  // Watchers of a Post signal run in reverse, so that each service's Pre and Post enclose those of later services.
  enum class WatcherOrder : bool { asConnected, reversed };

  // Watchers connect while services are constructed; after that any number of threads may emit at once.
  template <WatcherOrder Order, class... Args>
  class Signal {
  public:
    using slot_type = std::function<void(Args...)>;

    void connect(slot_type watcher) {
      connectPassive(std::move(watcher));
      hasActiveWatcher_ = true;
    }

    // For a watcher that keeps nothing from one module's call to the next, and so cannot tell whether the events of a
    // stream overlap, or whether lumis that no module watches are left out.
    void connectPassive(slot_type watcher) {
      watchers_.insert(Order == WatcherOrder::reversed ? watchers_.begin() : watchers_.end(), std::move(watcher));
    }

    template <class Object, class Method>
    void connect(Object* object, Method method) {
      connect([object, method](Args... arguments) { (object->*method)(arguments...); });
    }

    bool empty() const { return watchers_.empty(); }
    bool hasActiveWatcher() const { return hasActiveWatcher_; }

    // One watcher's exception does not keep the others from running; the first is rethrown.
    void emit(Args... arguments) const {
      std::exception_ptr firstFailure;
      for (auto const& watcher : watchers_) {
        try {
          watcher(arguments...);
        } catch (...) {
          if (!firstFailure) {
            firstFailure = std::current_exception();
          }
        }
      }
      if (firstFailure) {
        std::rethrow_exception(firstFailure);
      }
    }

  private:
    std::vector<slot_type> watchers_;
    bool hasActiveWatcher_ = false;
  };

  template <class... Args>
  using PreSignal = Signal<WatcherOrder::asConnected, Args...>;

  template <class... Args>
  using PostSignal = Signal<WatcherOrder::reversed, Args...>;

}  // namespace septum::internal
