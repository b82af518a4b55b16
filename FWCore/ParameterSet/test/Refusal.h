#pragma once

#include <string>

#include "FWCore/Utilities/interface/Exception.h"

/// "Category: message" of what the action throws; empty if it succeeds.
template <class Action>
std::string refusal(Action action) {
  try {
    action();
  } catch (cms::Exception const& error) {
    return error.category() + ": " + error.message();
  }
  return {};
}
