#include "HeterogeneousCore/Inference/plugins/InputFit.h"

#include <algorithm>

#include "FWCore/Utilities/interface/Exception.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal::inference {
  namespace {

    constexpr std::int64_t forSamples = -1, forObjects = -2;

    edm::Exception misfit() { return edm::Exception(edm::errors::Configuration); }

    Shape filledIn(Shape pattern, std::size_t samples, std::size_t objects) {
      std::ranges::replace(pattern, forSamples, samples);
      std::ranges::replace(pattern, forObjects, objects);
      return pattern;
    }

    /// How much more like a mask than like values it is.
    auto likenessToMask(Port const& port) {
      bool const hasUnitAxis = port.shape.size() > 1 && std::count(port.shape.begin() + 1, port.shape.end(), 1) > 0;
      return std::tuple(port.shape.size() < 3, port.type == Number::Bool, isCalledMask(port), hasUnitAxis);
    }

    /// [rows, k] with further dimensions of 1, as a convolution's channel.
    bool holdsOneRow(Shape const& shape, std::int64_t columns) {
      Shape rest(shape.begin() + 1, shape.end());
      std::erase(rest, 1);
      return rest.empty() ? columns == 1 : rest == Shape{columns};
    }

    std::string columnsGive(ModelSettings const& settings) {
      return ", but the columns in 'inputs' (" + join(settings.inputs, ", ", 8) + ") give ";
    }

  }  // namespace

  bool isCalledMask(Port const& port) { return matchesWildcard("*[Mm][Aa][Ss][Kk]*", port.name); }

  std::string textOf(std::vector<Port> const& ports) {
    std::vector<std::string> texts;
    for (auto const& port : ports)
      texts.push_back(port.text());
    return texts.empty() ? "nothing" : join(texts, " and ");
  }

  InputFit::InputFit(Session const& session, ModelSettings const& settings) : columns(settings.inputs.size()) {
    auto const& ports = session.inputs();
    if (ports.empty() || ports.size() > 2)
      throw misfit() << "The model takes " << textOf(ports) << columnsGive(settings) << "one input, [rows, " << columns
                     << "], or one of lists and its mask.";
    if (ports.size() == 2)
      mask = likenessToMask(ports[0]) > likenessToMask(ports[1]) ? 0 : 1;
    Port const& values = ports[mask == 0 ? 1 : 0];
    type = values.number();
    if (std::ranges::count(values.shape, 0) > 0)
      throw misfit() << "The model takes " << values.text() << ", which holds nothing.";
    fixedSamples = values.shape.empty() ? 0 : std::max<std::int64_t>(values.shape[0], 0);
    takesLists = mask || (values.shape.size() > 2 && (settings.areForLists() || !holdsOneRow(values.shape, columns)));
    if (takesLists && values.shape.size() != 3 && (values.shape.size() != 2 || columns != 1))
      throw misfit() << "The model takes " << textOf(ports) << columnsGive(settings) << "one input, [rows, " << columns
                     << "], or [events, objects, " << columns << "] and its mask.";
    takesLists ? fitLists(values, settings) : fitRows(values, settings);
    if (mask)
      fitMask(values, ports[*mask]);
    if (settings.mask && !mask)
      throw misfit() << "'mask' is for a model's second input, but this one takes only " << values.text() << '.';
    if (settings.mask == MaskMeaning::Additive && !isFraction(maskType))
      throw misfit() << "An additive mask holds minus infinity, which " << ports[*mask].text() << " cannot.";
  }

  void InputFit::fitRows(Port const& values, ModelSettings const& settings) {
    auto const count = static_cast<std::int64_t>(columns);
    valuePattern_ = values.shape.empty() ? Shape{forSamples, count} : values.shape;
    valuePattern_[0] = forSamples;
    if (valuePattern_.size() == 2 && valuePattern_[1] < 0)
      valuePattern_[1] = count;
    if (!holdsOneRow(valuePattern_, count))
      throw misfit() << "The model takes " << values.text() << columnsGive(settings) << "[rows, " << columns << "].";
    if (settings.areForLists())
      throw misfit() << "'columnsFirst', 'length' and 'truncate' are for models of lists, but this one takes "
                     << values.text() << '.';
  }

  void InputFit::fitLists(Port const& values, ModelSettings const& settings) {
    auto const count = static_cast<std::int64_t>(columns);
    Shape const& shape = values.shape;
    if (shape.size() == 2) {
      valuePattern_ = {forSamples, forObjects};
    } else {
      // A dimension that is fixed to the number of columns tells more than a free one. Beside a fixed one of another
      // size, a free one more likely counts objects than columns, so it must be asked for.
      bool mayBeFirst = shape[1] == count, mayBeLast = shape[2] == count;
      if (settings.hasColumnsFirst.has_value()) {
        mayBeFirst = *settings.hasColumnsFirst && (mayBeFirst || shape[1] < 0);
        mayBeLast = !*settings.hasColumnsFirst && (mayBeLast || shape[2] < 0);
      } else if ((mayBeFirst && mayBeLast && count != 1) || (shape[1] < 0 && shape[2] < 0)) {
        throw misfit() << "The model takes " << values.text() << ", which may be [events, objects, " << columns
                       << "] or [events, " << columns << ", objects]. Set columnsFirst to False or True.";
      }
      if (!mayBeFirst && !mayBeLast) {
        auto const first = "[events, " + std::to_string(columns) + ", objects]";
        auto const last = "[events, objects, " + std::to_string(columns) + ']';
        throw misfit() << "The model takes " << values.text() << columnsGive(settings)
                       << (!settings.hasColumnsFirst.has_value() ? last + " or " + first
                           : *settings.hasColumnsFirst           ? first
                                                                 : last)
                       << '.';
      }
      hasColumnsFirst = !mayBeLast;
      valuePattern_ = hasColumnsFirst ? Shape{forSamples, count, forObjects} : Shape{forSamples, forObjects, count};
    }
    auto const own = shape[hasColumnsFirst ? 2 : 1];
    modelFixesLength = own > 0;
    length = modelFixesLength ? own : settings.length;
    if (settings.length != 0 && settings.length != length)
      throw misfit() << "'length' is " << settings.length << ", but the model takes " << values.text() << ", with "
                     << own << " objects.";
    if (settings.truncates && length == 0)
      throw misfit() << "'truncate' needs a 'length', since the model takes any number of objects: " << values.text();
  }

  void InputFit::fitMask(Port const& values, Port const& maskPort) {
    maskType = maskPort.number();
    Shape const wanted{values.shape[0], values.shape[hasColumnsFirst ? 2 : 1]};
    auto const same = [](std::int64_t left, std::int64_t right) { return left == right || (left < 0 && right < 0); };
    for (Shape const& pattern :
         {Shape{forSamples, forObjects}, Shape{forSamples, 1, forObjects}, Shape{forSamples, forObjects, 1}}) {
      Shape shape = pattern;
      for (auto& dimension : shape)
        dimension = dimension == forSamples ? wanted[0] : dimension == forObjects ? wanted[1] : dimension;
      if (std::ranges::equal(shape, maskPort.shape, same)) {
        maskPattern_ = pattern;
        return;
      }
    }
    throw misfit() << "The model takes " << maskPort.text() << " beside " << values.text() << ", whose mask would be "
                   << textOf(wanted) << ", or that with a further dimension of 1.";
  }

  Shape InputFit::shapeOfValues(std::size_t samples, std::size_t objects) const {
    return filledIn(valuePattern_, samples, objects);
  }

  Shape InputFit::shapeOfMask(std::size_t samples, std::size_t objects) const {
    return filledIn(maskPattern_, samples, objects);
  }

}  // namespace septum::internal::inference
