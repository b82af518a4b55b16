#include "HeterogeneousCore/Inference/plugins/Model.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "FWCore/Utilities/interface/Exception.h"
#include "FWCore/Utilities/interface/Names.h"
#include "HeterogeneousCore/Inference/plugins/Feed.h"

namespace septum::internal::inference {

  struct Model::Trial {
    std::size_t samples, length, objects;
    /// Which get other values than usual.
    bool changesObjects = false, changesOddSlots = false, fillsPadding = false;
  };

  namespace {

    constexpr std::size_t trialSamples = 4, trialLength = 5;
    /// For results that different kernels have summed.
    constexpr double rounding = 1e-3;

    edm::Exception refusal() { return edm::Exception(edm::errors::Configuration); }

    /// Between 0 and 1 unless there is an example, so that it may also be an index.
    double madeUpValue(ModelSettings const& settings, Number type, std::size_t serial, bool isChanged) {
      double const fraction = std::fmod(static_cast<double>(serial + 1) * std::numbers::phi, 1);
      double const value = isChanged ? 0.5 + fraction / 2 : 0.05 + fraction / 4;
      if (settings.example.empty())
        return isFraction(type) ? value : double(isChanged != (fraction > 0.5));
      double const example = settings.example[serial % settings.example.size()];
      return example == std::trunc(example) ? example : example * (0.5 + value / 2);
    }

    double numberAt(Tensor const& tensor, std::size_t position) {
      return visit(tensor.type, [&]<class T>(T) { return double(static_cast<T const*>(tensor.values)[position]); });
    }

    std::size_t widthOf(std::vector<OutputFit> const& outputs) {
      std::size_t sum = 0;
      for (auto const& output : outputs)
        sum += output.width;
      return sum;
    }

  }  // namespace

  Model::Model(std::string const& file, ModelSettings given)
      : settings(std::move(given)), session(std::make_unique<Session>(file, "cpu")), input(*session, settings) {
    if (!settings.example.empty() && settings.example.size() != input.columns)
      throw refusal() << "'example' has " << settings.example.size() << " values, but 'inputs' has " << input.columns
                      << " columns.";
    input.maskMeaning = settings.mask.value_or(MaskMeaning::Objects);
    try {
      fitOutputs();
      nameColumns();
      requireRepeatability();
      if (input.mask && !settings.mask)
        input.maskMeaning = learnMask();
      requireIndependence();
    } catch (edm::Exception const&) {
      throw;
    } catch (cms::Exception const& error) {
      throw refusal() << error.message() << "\nThat was a trial with made-up values. If the model cannot take those, "
                      << "give a typical row as 'example'"
                      << (input.length == 0 ? "; if it needs lists of some length, give that as 'length'." : ".");
    }
  }

  void Model::moveToGpu(std::string const& backend) {
    auto onGpu = std::make_unique<Session const>(session->file(), backend);
    run(usualTrial(), *onGpu);
    session = std::move(onGpu);
    isOnGpu = true;
  }

  void Model::checkSizes(Session::Results const& results, std::size_t samples, std::size_t length) const {
    for (std::size_t at = 0; at != outputs.size(); ++at) {
      std::size_t const wanted = samples * outputs[at].numbersInSample(length);
      if (Shape const& shape = results.tensors[at].shape; numbersIn(shape) != wanted)
        throw cms::Exception("RuntimeError")
            << "For an input of shape " << textOf(input.shapeOfValues(samples, length)) << ", the model's output '"
            << session->outputs()[at].name << "' has the shape " << textOf(shape) << ", but its columns need " << wanted
            << " numbers.";
    }
  }

  Model::Trial Model::usualTrial() const {
    std::size_t const length = input.length != 0 ? input.length : trialLength;
    return {input.fixedSamples != 0 ? input.fixedSamples : trialSamples, length, (length + 1) / 2};
  }

  Session::Results Model::run(Trial const& trial, Session const& where) const {
    std::size_t const rows = trial.fillsPadding ? trial.length : trial.objects;
    std::vector<double> values(rows * input.columns);
    std::vector<std::byte> converted(values.size() * sizeOf(input.type));
    Feed feed(input, trial.samples, trial.length);
    for (std::size_t slot = 0; slot != trial.samples; ++slot) {
      bool const isChanged = trial.changesObjects || (trial.changesOddSlots && slot % 2 == 1);
      for (std::size_t at = 0; at != values.size(); ++at)
        values[at] = madeUpValue(settings, input.type, slot * trial.length * input.columns + at,
                                 isChanged || at >= trial.objects * input.columns);
      convert(Number::Double, values.data(), values.size(), input.type, converted.data(), 1, "example");
      feed.set(slot, converted.data(), rows, trial.objects);
    }
    auto results = feed.run(where, trial.samples);
    checkSizes(results, trial.samples, trial.length);
    return results;
  }

  void Model::fitOutputs() {
    Trial const trial = usualTrial();
    Trial longer = trial;
    longer.length += input.modelFixesLength ? 0 : 1;
    auto const results = run(trial, *session), others = run(longer, *session);
    auto const samples = static_cast<std::int64_t>(trial.samples), length = static_cast<std::int64_t>(trial.length);

    // Where the length is fixed, an axis of that size may count objects or not. The number of names decides.
    std::vector<OutputFit> forSamples, forObjects;
    std::vector<std::string> shapes;
    for (std::size_t at = 0; at != results.tensors.size(); ++at) {
      Tensor const& tensor = results.tensors[at];
      shapes.push_back("'" + session->outputs()[at].name + "' of shape " + textOf(tensor.shape));
      Shape rest = tensor.shape, otherRest = others.tensors[at].shape;
      if (!rest.empty() && rest.front() == samples && !otherRest.empty()) {
        rest.erase(rest.begin());
        otherRest.erase(otherRest.begin());
      } else if (samples != 1) {  // one sample's dimension may have been squeezed out
        throw refusal() << "For an input of shape " << textOf(input.shapeOfValues(trial.samples, trial.length))
                        << ", the model gives " << shapes.back() << ", but columns need [" << samples << ", ...].";
      }
      auto const countsObjects = [&](std::size_t axis) {
        return input.takesLists && axis < rest.size() && axis < otherRest.size() && rest[axis] == length &&
               otherRest[axis] == static_cast<std::int64_t>(longer.length);
      };
      bool const isFirst = countsObjects(0), isLast = countsObjects(rest.size() - 1);
      OutputFit const whole{tensor.type, numbersIn(rest)};
      OutputFit const divided{tensor.type, whole.width / trial.length, true,
                              isLast && (!isFirst || input.hasColumnsFirst)};
      forObjects.push_back(isFirst || isLast ? divided : whole);
      forSamples.push_back(input.modelFixesLength ? whole : forObjects.back());
    }
    if (widthOf(forSamples) != settings.outputs.size() && widthOf(forObjects) != settings.outputs.size())
      throw refusal() << "For an input of shape " << textOf(input.shapeOfValues(trial.samples, trial.length))
                      << ", the model gives " << join(shapes, " and ") << ", but the columns in 'outputs' ("
                      << join(settings.outputs, ", ", 8) << ") need [" << samples << ", " << settings.outputs.size()
                      << "]. It needs " << widthOf(forObjects) << " names, of which \"\" leaves a column out.";
    outputs = widthOf(forSamples) == settings.outputs.size() ? forSamples : forObjects;
    checkSizes(others, longer.samples, longer.length);
  }

  void Model::nameColumns() {
    auto name = settings.outputs.begin();
    for (std::size_t output = 0; output != outputs.size(); ++output) {
      for (std::size_t index = 0; index != outputs[output].width; ++index, ++name) {
        if (name->empty())
          continue;
        auto const& fit = outputs[output];
        if (Port const& port = session->outputs()[output]; !port.type)
          throw refusal() << "The model's output '" << port.name << "' holds text or half precision, which the column '"
                          << *name << "' cannot. Leave it out, with \"\" in place of that name.";
        if (settings.truncates && fit.isForObjects && !isFraction(fit.type))
          throw refusal() << "With 'truncate', an object that is cut off gets NaN, which the column '" << *name
                          << "' of type " << nameOf(fit.type) << " cannot hold.";
        columns.push_back({*name, output, index});
      }
    }
  }

  bool Model::areAlike(Trial const& first, Trial const& second, std::size_t slotStep, double tolerance) const {
    auto const left = run(first, *session), right = run(second, *session);
    for (auto const& [name, output, index] : columns) {
      for (std::size_t slot = 0; slot < first.samples; slot += slotStep) {
        for (std::size_t object = 0; object != (outputs[output].isForObjects ? first.objects : 1); ++object) {
          std::size_t const at = outputs[output].position(slot, first.length, object, index);
          double const one = numberAt(left.tensors[output], at), other = numberAt(right.tensors[output], at);
          bool const isSame = one == other || (std::isnan(one) && std::isnan(other));
          if (!isSame && !(std::abs(one - other) <= tolerance * std::max(std::abs(one), 0.1)))
            return false;
        }
      }
    }
    return true;
  }

  MaskMeaning Model::learnMask() {
    Trial const usual = usualTrial();
    Trial otherPadding = usual, otherObjects = usual;
    otherPadding.fillsPadding = otherObjects.changesObjects = true;
    auto const seesObjects = [&](MaskMeaning meaning) {
      input.maskMeaning = meaning;
      return !areAlike(usual, otherObjects, 1, 1e-6);
    };
    auto const works = [&](MaskMeaning meaning) {
      return seesObjects(meaning) && areAlike(usual, otherPadding, 1, 1e-6);
    };
    bool const mayMarkObjects = works(MaskMeaning::Objects);
    if (mayMarkObjects != works(MaskMeaning::Padding))
      return mayMarkObjects ? MaskMeaning::Objects : MaskMeaning::Padding;
    Port const& mask = session->inputs()[*input.mask];
    if (!mayMarkObjects && isCalledMask(mask) && isFraction(input.maskType) && works(MaskMeaning::Additive))
      return MaskMeaning::Additive;

    // It may count on the padding's zeros, or treat each object alone. Libraries disagree on what a "padding mask" is.
    if (seesObjects(MaskMeaning::Objects) && isCalledMask(mask) && !matchesWildcard("*[Pp][Aa][Dd]*", mask.name))
      return MaskMeaning::Objects;
    throw refusal()
        << "The model takes " << textOf(session->inputs()) << ". Beside the lists it can only be given "
        << "their mask, but trials do not show that '" << mask.name << "' hides the padding. If it is a "
        << "mask, set mask=cms.string(\"objects\") if 1 marks an object, \"padding\" if 1 marks padding, or "
        << "\"additive\" if minus infinity does.";
  }

  void Model::requireRepeatability() const {
    if (!areAlike(usualTrial(), usualTrial(), 1, 0))
      throw refusal() << "The model gives other results each time for the same input. Export it for evaluation, "
                      << "without dropout or random numbers.";
  }

  void Model::requireIndependence() const {
    Trial const usual = usualTrial();
    Trial otherNeighbours = usual, more = usual;
    otherNeighbours.changesOddSlots = true;
    more.samples *= input.fixedSamples != 0 ? 1 : 2;
    if (!areAlike(usual, otherNeighbours, 2, 0) || !areAlike(usual, more, 1, rounding))
      throw refusal() << "The model's result for one " << (input.takesLists ? "event" : "row")
                      << " depends on the others in its input, so it would change with the size of batches. Export it "
                      << "for evaluation, or with a first dimension of 1, so that each is run alone.";
  }

}  // namespace septum::internal::inference
