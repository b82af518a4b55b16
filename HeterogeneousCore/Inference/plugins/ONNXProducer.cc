#include <algorithm>
#include <array>
#include <filesystem>

#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/ParameterSet/interface/ConfigurationDescriptions.h"
#include "FWCore/PluginManager/interface/Inventory.h"
#include "FWCore/RuntimeTables/interface/TableModule.h"
#include "FWCore/Utilities/interface/FileClaim.h"
#include "FWCore/Utilities/interface/FileInPath.h"
#include "HeterogeneousCore/Inference/plugins/Evaluation.h"

namespace septum::internal::inference {
  namespace {

    using Strings = std::vector<std::string>;

    constexpr char const* logCategory = "ONNXProducer";
    /// Of the columns for events, if there are columns for objects too.
    constexpr char const* eventInstance = "event";
    constexpr unsigned longestList = 1 << 20;

    std::string modelFile(edm::ParameterSet const& parameters) {
      if (parameters.existsAs<edm::FileInPath>("model"))
        return parameters.getParameter<edm::FileInPath>("model").fullPath();
      auto const file = withoutFileScheme(parameters.getParameter<std::string>("model"));
      if (std::error_code unreadable; !std::filesystem::exists(file, unreadable) && !unreadable)
        throw edm::Exception(edm::errors::FileOpenError)
            << "There is no model '" << file << "'. A cms.string is a path from the current folder. To look among the "
            << "packages, use a cms.FileInPath.";
      return file;
    }

    MaskMeaning maskMeaningOf(std::string const& word) {
      constexpr std::array words{"objects", "padding", "additive"};
      auto const found = std::ranges::find(words, word);
      if (found == words.end())
        throw edm::Exception(edm::errors::Configuration)
            << "'mask' is '" << word << "', but must be 'objects', 'padding' or 'additive'. Without it, the mask is "
            << "found among the model's inputs, and its meaning is tried out.";
      return static_cast<MaskMeaning>(found - words.begin());
    }

    ModelSettings settingsIn(edm::ParameterSet const& parameters) {
      ModelSettings settings;
      settings.inputs = parameters.getParameter<Strings>("inputs");
      settings.outputs = parameters.getParameter<Strings>("outputs");
      settings.truncates = parameters.getParameter<bool>("truncate");
      settings.example = parameters.getUntrackedParameter<std::vector<double>>("example");
      if (parameters.exists("mask"))
        settings.mask = maskMeaningOf(parameters.getParameter<std::string>("mask"));
      if (parameters.exists("columnsFirst"))
        settings.hasColumnsFirst = parameters.getParameter<bool>("columnsFirst");
      if (parameters.exists("length")) {
        settings.length = parameters.getParameter<unsigned>("length");
        if (settings.length < 1 || settings.length > longestList)
          throw edm::Exception(edm::errors::Configuration)
              << "'length' is " << settings.length << ", but must be from 1 to " << longestList << '.';
      }
      if (settings.inputs.empty() || std::ranges::count(settings.inputs, "") > 0)
        throw edm::Exception(edm::errors::Configuration) << "'inputs' must name a column in each of its entries.";
      if (std::ranges::all_of(settings.outputs, &std::string::empty))
        throw edm::Exception(edm::errors::Configuration) << "'outputs' must name at least one column.";
      return settings;
    }

    class ONNXProducer : public TableProducer {
    public:
      explicit ONNXProducer(edm::ParameterSet const& parameters)
          : TableProducer(parameters),
            label_(parameters.getParameter<std::string>("@module_label")),
            model_(modelFile(parameters), settingsIn(parameters)),
            hasTable_(parameters.exists("src")) {
        if (model_.input.takesLists && !hasTable_)
          throw edm::Exception(edm::errors::Configuration)
              << "The model takes lists, " << textOf(model_.session->inputs()) << ", so 'src' must name their table.";
        declareInputs(hasTable_ ? parameters.getParameter<edm::InputTag>("src") : edm::InputTag());
        declareOutputs();
      }

      static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
        edm::ParameterSetDescription description;
        description.addNode(edm::ParameterDescription<std::string>("model", true) xor
                            edm::ParameterDescription<edm::FileInPath>("model", true));
        description.addOptional<edm::InputTag>("src")->setComment("The table. Without it, each event is one row.");
        description.add<Strings>("inputs")->setComment(
            "In the model's order: columns of src, products such as source:MET_pt, or other tables' as in "
            "tagger/score.");
        description.add<Strings>("outputs")->setComment("A name for each number that the model gives. \"\" drops it.");
        description.addOptional<bool>("columnsFirst")->setComment("Whether lists are [events, columns, objects].");
        description.addOptional<std::string>("mask")->setComment(
            "objects, padding or additive, if trials do not tell.");
        description.addOptional<unsigned>("length")->setComment("What lists are padded to, if the model does not say.");
        description.add<bool>("truncate", false)->setComment("Cuts longer lists, for which the job would else fail.");
        description.addUntracked<std::vector<double>>("example", {})
            ->setComment("A typical row, if the model fails on the made-up values with which it is tried.");
        describeBatchParameters(description);
        descriptions.addDefault(description);
      }

    private:
      struct Source {
        unsigned port;
        std::size_t column;
      };
      struct Result {
        unsigned port;
        bool isForRows;
      };

      /// The table is port 0.
      void declareInputs(edm::InputTag const& src) {
        Strings const& names = model_.settings.inputs;
        auto const isOwn = [](std::string const& name) { return name.find_first_of(":/") == std::string::npos; };
        TableRequest own;
        own.takesWidestTypes = true;
        for (auto const& name : names) {
          if (isOwn(name) && std::ranges::count(own.columns, name, &WantedColumn::name) == 0)
            own.columns.push_back({name});
        }
        if (hasTable_ && own.columns.empty())
          throw edm::Exception(edm::errors::Configuration) << "'inputs' names no column of 'src', " << src.encode();
        if (!hasTable_ && !own.columns.empty())
          throw edm::Exception(edm::errors::Configuration)
              << "The input '" << own.columns.front().name << "' needs 'src' to name its table. For a file's column "
              << "with one number in each event, write 'source:" << own.columns.front().name << "'.";
        if (hasTable_)
          consumesTable(src, own);
        for (auto const& name : names) {
          if (isOwn(name)) {
            auto const found = std::ranges::find(own.columns, name, &WantedColumn::name);
            sources_.push_back({0, static_cast<std::size_t>(found - own.columns.begin())});
          } else {
            auto const slash = name.find('/');
            TableRequest request;
            request.takesWidestTypes = true;
            if (slash != std::string::npos)
              request.columns.push_back({name.substr(slash + 1)});
            sources_.push_back({consumesTable(edm::InputTag(name.substr(0, slash)), request), 0});
          }
        }
      }

      bool isForRows(OutputColumn const& column) const {
        return model_.input.takesLists ? model_.outputs[column.output].isForObjects : hasTable_;
      }

      void declareOutputs() {
        for (bool const forRows : {true, false}) {
          RuntimeSchema schema{{}, !forRows};
          for (auto const& column : model_.columns) {
            if (isForRows(column) == forRows)
              schema.columns.push_back({column.name, model_.outputs[column.output].type});
          }
          if (!schema.columns.empty())
            results_.push_back({producesTable(schema, results_.empty() ? "" : eventInstance), forRows});
        }
      }

      void inputsResolved() override {
        for (std::size_t at = 0; at != sources_.size(); ++at)
          checkInput(model_.settings.inputs[at], sources_[at]);
        auto const device = chooseDevice();
        edm::LogFwkVerbatim(logCategory) << "ONNXProducer '" << label_ << "' runs " << model_.session->file() << " on "
                                         << device << describeLists();
      }

      void checkInput(std::string const& name, Source const& source) const {
        RuntimeSchema const& schema = inputSchema(source.port);
        if (name.find(':') != std::string::npos && name.find('/') == std::string::npos && !schema.isPlain())
          throw edm::Exception(edm::errors::Configuration)
              << "The input '" << name << "' is a table. Name a column, as in '" << name << '/'
              << schema.columns.front().name << "'.";
        RuntimeColumn const& column = schema.columns.at(source.column);
        if (column.arrayLength != 0 || (isFraction(column.type) && !isFraction(model_.input.type)))
          throw edm::Exception(edm::errors::Configuration)
              << "The column '" << name << "' holds " << (column.arrayLength != 0 ? "arrays" : "fractions")
              << ", but the model takes " << textOf(model_.session->inputs()) << '.';
      }

      /// Returns what to say of it.
      std::string chooseDevice() {
        auto const backend = pluginBackend();
        if (backend == "cpu")
          return "the CPU";
        if (!Session::supports(backend))
          return "the CPU, since the installed ONNX Runtime was not built for " + backend;
        try {
          model_.moveToGpu(backend);
          return "GPU 0 (" + backend + ')';
        } catch (cms::Exception const& error) {
          edm::LogWarning(logCategory) << error.message();
          return "the CPU, since ONNX Runtime has failed to use the GPU";
        }
      }

      std::string describeLists() const {
        InputFit const& fit = model_.input;
        if (!fit.takesLists)
          return "";
        constexpr std::array masks{" and a mask of the objects", " and a mask of the padding", " and an additive mask"};
        std::string const length = fit.length != 0 ? std::to_string(fit.length) + " objects" : "objects";
        std::string const columns = std::to_string(fit.columns) + " columns";
        return ": it takes [events, " + (fit.hasColumnsFirst ? columns + ", " + length : length + ", " + columns) +
               ']' + (fit.mask ? masks[static_cast<std::size_t>(fit.maskMeaning)] : "") +
               ", and gives a row for each " +
               (results_.size() == 2         ? "object and one for each event"
                : results_.front().isForRows ? "object"
                                             : "event");
      }

      void processBatch(TableBatch& batch) const override {
        auto const events = static_cast<unsigned>(batch.size());
        BatchTable const rows{events, hasTable_ ? batch.input(0).offsets : oneRowEach(), {}};
        std::span const offsets(rows.offsets.get(), batch.size() + 1);
        refuseLongLists(batch, offsets);

        std::vector<std::shared_ptr<void const>> values;
        std::vector<InputColumn> inputs;
        for (std::size_t at = 0; at != sources_.size(); ++at) {
          values.push_back(valuesForRows(batch, at, offsets));
          inputs.push_back({typeOf(sources_[at]), values.back().get()});
        }
        std::array tables{BatchTable{events, oneRowEach(), {}}, rows};
        std::vector<std::byte*> results;
        for (auto const& column : model_.columns) {
          BatchTable& table = tables[isForRows(column)];
          auto const memory = allocateArray<std::byte>(table.rows() * sizeOf(model_.outputs[column.output].type));
          table.columns.push_back(memory);
          results.push_back(memory.get());
        }
        evaluate(model_, offsets, inputs, results);
        for (auto const& [port, forRows] : results_)
          batch.put(port, std::move(tables[forRows]));
      }

      Number typeOf(Source const& source) const { return inputSchema(source.port).columns[source.column].type; }

      void refuseLongLists(TableBatch const& batch, std::span<std::int64_t const> offsets) const {
        auto const most = static_cast<std::int64_t>(model_.input.length);
        if (!model_.input.takesLists || most == 0 || model_.settings.truncates)
          return;
        for (std::size_t event = 0; event != batch.size(); ++event) {
          if (auto const count = offsets[event + 1] - offsets[event]; count > most)
            throw cms::Exception("RuntimeError")
                << "The event " << batch.events().event(event).id() << " has " << count
                << " objects, but the model takes " << most << ". With truncate=True it gets the first " << most << '.';
        }
      }

      /// An event's one number is repeated for each of its rows.
      std::shared_ptr<void const> valuesForRows(TableBatch const& batch,
                                                std::size_t input,
                                                std::span<std::int64_t const> offsets) const {
        Source const& source = sources_[input];
        BatchTable const& table = batch.input(source.port);
        auto const* const own = table.offsets.get();
        if (own == offsets.data() || std::equal(offsets.begin(), offsets.end(), own))
          return table.columns[source.column];
        if (!inputSchema(source.port).hasOneRow) {
          std::size_t const end = std::mismatch(offsets.begin(), offsets.end(), own).first - offsets.begin();
          throw cms::Exception("RuntimeError")
              << "The input '" << model_.settings.inputs[input] << "' has " << own[end] - own[end - 1]
              << " rows in the event " << batch.events().event(end - 1).id() << ", but must have "
              << offsets[end] - offsets[end - 1] << (hasTable_ ? ", as 'src' has." : ", since there is no 'src'.");
        }
        return visit(typeOf(source), [&]<class T>(T) -> std::shared_ptr<void const> {
          auto const repeated = allocateArray<T>(offsets.back());
          auto const* const numbers = static_cast<T const*>(table.columns[source.column].get());
          for (std::size_t event = 0; event != batch.size(); ++event)
            std::fill(repeated.get() + offsets[event], repeated.get() + offsets[event + 1], numbers[event]);
          return repeated;
        });
      }

      std::string const label_;
      Model model_;
      bool const hasTable_;
      /// For each of the model's input columns.
      std::vector<Source> sources_;
      std::vector<Result> results_;
    };

  }  // namespace
}  // namespace septum::internal::inference

using septum::internal::inference::ONNXProducer;
DEFINE_FWK_MODULE(ONNXProducer);
