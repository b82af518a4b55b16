#include <fstream>
#include <functional>
#include <iomanip>
#include <span>
#include <utility>
#include <vector>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/one/EDAnalyzer.h"

/// Writes events.jsonl, with a line `[[run, lumi, event], column, ...]` for each event. A column is given as
/// `name:type`, where the type is like `int32`, `vector<int32>` or `span<int32>`.
class ColumnPrinter : public edm::one::EDAnalyzer<> {
public:
  explicit ColumnPrinter(edm::ParameterSet const& parameters) {
    for (auto const& column : parameters.getParameter<std::vector<std::string>>("columns")) {
      auto const colon = column.rfind(':');
      edm::InputTag const tag{"source", column.substr(0, colon)};
      auto const type = column.substr(colon + 1);
      offer<bool>("bool", type, tag);
      offer<std::int8_t>("int8", type, tag);
      offer<std::uint8_t>("uint8", type, tag);
      offer<std::int16_t>("int16", type, tag);
      offer<std::uint16_t>("uint16", type, tag);
      offer<std::int32_t>("int32", type, tag);
      offer<std::uint32_t>("uint32", type, tag);
      offer<std::int64_t>("int64", type, tag);
      offer<unsigned long long>("uint64", type, tag);
      offer<float>("float32", type, tag);
      offer<double>("float64", type, tag);
      if (type == "string") {
        read<std::string>(tag);
      }
    }
    out_ << std::setprecision(17);
  }

  void analyze(edm::Event const& event, edm::EventSetup const&) override {
    out_ << "[[" << event.run() << ',' << event.luminosityBlock() << ',' << event.id().event() << ']';
    for (auto const& print : printers_) {
      out_ << ',';
      print(event);
    }
    out_ << "]\n";
  }

  void endJob() override { out_.close(); }

private:
  template <class T>
  void offer(std::string const& element, std::string const& type, edm::InputTag const& tag) {
    if (type == element) {
      read<T>(tag);
    } else if (type == "vector<" + element + ">") {
      read<std::vector<T>>(tag);
    } else if (type == "span<" + element + ">") {
      read<std::span<T const>>(tag);
    }
  }

  template <class T>
  void read(edm::InputTag const& tag) {
    printers_.push_back([this, token = consumes<T>(tag)](edm::Event const& event) {
      if constexpr (std::is_arithmetic_v<T>) {
        out_ << +event.get(token);
      } else {
        char const* separator = "";
        out_ << '[';
        for (auto const value : event.get(token)) {
          out_ << std::exchange(separator, ",") << +value;
        }
        out_ << ']';
      }
    });
  }

  std::ofstream out_{"events.jsonl"};
  std::vector<std::function<void(edm::Event const&)>> printers_;
};

DEFINE_FWK_MODULE(ColumnPrinter);
