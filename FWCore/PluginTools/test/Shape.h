#pragma once

#include <memory>

#include "FWCore/PluginManager/interface/PluginFactory.h"

namespace plugintest {
  struct Shape {
    virtual ~Shape() = default;
    virtual double area() const = 0;
  };

  // The argument can only be moved, which shows that the factory forwards it.
  using ShapeFactory = edmplugin::PluginFactory<Shape*(std::unique_ptr<double>)>;
}  // namespace plugintest

// A real package puts this in its library. The two test plugins share none, so each gets it from here.
EDM_REGISTER_PLUGINFACTORY(plugintest::ShapeFactory, "Test shapes");  // NOLINT(misc-definitions-in-headers)
