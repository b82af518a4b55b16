#include "FWCore/PluginTools/test/Shape.h"

namespace {
  class Square : public plugintest::Shape {
  public:
    explicit Square(std::unique_ptr<double> side) : side_{*side} {}
    double area() const override { return side_ * side_; }

  private:
    double side_;
  };
}  // namespace

DEFINE_EDM_PLUGIN(plugintest::ShapeFactory, Square, "TestSquare");
