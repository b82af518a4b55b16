#include <array>
#include <cstdio>
#include <fstream>
#include <functional>
#include <iomanip>
#include <span>
#include <utility>
#include <vector>

#include "FWCore/Framework/interface/EDAnalyzer.h"
#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/one/EDAnalyzer.h"
#include "FWCore/Framework/interface/one/EDProducer.h"
#include "FWCore/Table/interface/Table.h"

namespace {
  SEPTUM_TABLE(Particle, (double, pt), (long, charge));

  template <class T>
  void print(std::ostream& out, T const& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      value != value ? out << "NaN" : out << +value;  // NOLINT(misc-redundant-expression)
    } else if constexpr (std::is_same_v<T, std::string>) {
      out << std::quoted(value);
    } else if constexpr (requires { value.pt; }) {
      out << '[' << value.pt << ',' << value.charge << ']';
    } else {
      char const* separator = "";
      out << '[';
      for (auto const& item : value)
        print(out << std::exchange(separator, ","), item);
      out << ']';
    }
  }

  /// Writes events.jsonl, with a line `[[run, lumi, event], column, ...]` for each event. A column is given as
  /// `name:type`, where the type is like `int32`, `vector<int32>` or `span<int32>`. One that is absent is null, and
  /// with `demand` an error.
  class Printer {
  public:
    /// Without a collector, nothing is declared.
    Printer(edm::ParameterSet const& parameters, edm::ConsumesCollector* collector)
        : collector_(collector), demands_(parameters.getUntrackedParameter("demand", false)) {
      for (auto const& column : parameters.getParameter<std::vector<std::string>>("columns")) {
        auto const colon = column.rfind(':');
        tag_ = {"source", column.substr(0, colon)};
        type_ = column.substr(colon + 1);
        offerForms<bool>("bool");
        offerForms<std::int8_t>("int8");
        offerForms<std::uint8_t>("uint8");
        offerForms<std::int16_t>("int16");
        offerForms<std::uint16_t>("uint16");
        offerForms<std::int32_t>("int32");
        offerForms<std::uint32_t>("uint32");
        offerForms<std::int64_t>("int64");
        offerForms<unsigned long long>("uint64");
        offerForms<float>("float32");
        offerForms<double>("float64");
        offer<std::string>("string");
        offer<std::vector<std::string>>("vector<string>");
        offer<std::vector<std::vector<double>>>("nested");
        offer<std::array<std::int64_t, 3>>("array");
        offer<edm::View<double>>("view");
        offer<septum::Table<Particle>>("table");
        offer<edm::EventID>("other");
      }
      out_ << std::setprecision(17);
    }

    void printEvent(edm::Event const& event) {
      out_ << "[[" << event.run() << ',' << event.luminosityBlock() << ',' << event.id().event() << ']';
      for (auto const& printColumn : printers_) {
        out_ << ',';
        printColumn(event);
      }
      out_ << "]\n";
    }

  private:
    template <class T>
    void offerForms(std::string const& element) {
      offer<T>(element);
      offer<std::vector<T>>("vector<" + element + ">");
      offer<std::span<T const>>("span<" + element + ">");
    }

    template <class T>
    void offer(std::string const& type) {
      if (type != type_)
        return;
      if (collector_)
        collector_->consumes<T>(tag_);
      printers_.push_back([this, tag = tag_](edm::Event const& event) {
        edm::Handle<T> handle;
        if (!event.getByLabel(tag, handle) && !demands_)
          out_ << "null";
        else if constexpr (!std::is_same_v<T, edm::EventID>)
          print(out_, *handle);
      });
    }

    edm::ConsumesCollector* collector_;
    bool demands_;
    edm::InputTag tag_;
    std::string type_;
    std::ofstream out_{"events.jsonl"};
    std::vector<std::function<void(edm::Event const&)>> printers_;
  };
}  // namespace

/// With `watch`, it also prints the products that it is shown.
class ColumnPrinter : public edm::one::EDAnalyzer<> {
public:
  explicit ColumnPrinter(edm::ParameterSet const& parameters) : printer_(parameters, this) {
    if (parameters.getUntrackedParameter("watch", false))
      callWhenNewProductsRegistered([](edm::ProductDescription const& product) {
        if (product.moduleLabel() == "source")
          std::printf("%s: %s\n", product.productInstanceName().c_str(), product.className().c_str());
      });
  }

  void analyze(edm::Event const& event, edm::EventSetup const&) override { printer_.printEvent(event); }

private:
  Printer printer_;
};

class LegacyColumnPrinter : public edm::EDAnalyzer {
public:
  explicit LegacyColumnPrinter(edm::ParameterSet const& parameters) : printer_(parameters, nullptr) {}

  void analyze(edm::Event const& event, edm::EventSetup const&) override { printer_.printEvent(event); }

private:
  Printer printer_;
};

class ColumnConsumer : public edm::one::EDProducer<> {
public:
  explicit ColumnConsumer(edm::ParameterSet const&) { consumes<float>(edm::InputTag("source", "genWeight")); }

  void produce(edm::Event&, edm::EventSetup const&) override {}
};

DEFINE_FWK_MODULE(ColumnConsumer);
DEFINE_FWK_MODULE(ColumnPrinter);
DEFINE_FWK_MODULE(LegacyColumnPrinter);
