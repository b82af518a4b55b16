#pragma once

namespace septum::internal {

  /// Runs `action` between a Pre and a Post signal. Post is emitted even if something throws; the first exception wins.
  template <class Pre, class Post, class Action, class... Arguments>
  void signalled(Pre const& pre, Post const& post, Action&& action, Arguments const&... arguments) {
    try {
      pre.emit(arguments...);
      action();
    } catch (...) {
      try {
        post.emit(arguments...);
      } catch (...) {  // NOLINT(bugprone-empty-catch)
      }
      throw;
    }
    post.emit(arguments...);
  }

}  // namespace septum::internal
