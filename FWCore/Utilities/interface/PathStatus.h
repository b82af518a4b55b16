#pragma once

namespace edm {

  namespace hlt {
    enum HLTState : unsigned char { Ready = 0, Pass = 1, Fail = 2, Exception = 3 };
  }

  /// How a Path ended for one event.
  class HLTPathStatus {
  public:
    constexpr HLTPathStatus(hlt::HLTState state = hlt::Ready, unsigned int index = 0) : state_(state), index_(index) {}

    hlt::HLTState state() const { return hlt::HLTState(state_); }
    /// The position on the Path of the module that decided.
    unsigned int index() const { return index_; }
    bool wasrun() const { return state_ != hlt::Ready; }
    bool accept() const { return state_ == hlt::Ready || state_ == hlt::Pass; }
    bool error() const { return state_ == hlt::Exception; }
    void reset() { *this = {}; }

  private:
    // As wide as the index, so that one instruction writes both.
    unsigned int state_;
    unsigned int index_;
  };

}  // namespace edm
