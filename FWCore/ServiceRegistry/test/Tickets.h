#pragma once

namespace septumtest {

  // Without a virtual destructor, as some users' interfaces are.
  class Tickets {
  public:
    virtual int take() = 0;

  protected:
    ~Tickets() = default;
  };

}  // namespace septumtest
