#include <algorithm>
#include <span>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/InputSource.h"
#include "FWCore/Framework/interface/InputSourceMacros.h"
#include "FWCore/Input/src/EventReader.h"
#include "FWCore/Utilities/src/Names.h"

namespace septum::internal {

  namespace {
    using Strings = std::vector<std::string>;

    template <class Range>
    EventSet eventSet(edm::ParameterSet const& parameters, char const* name) {
      return EventSet{parameters.getUntrackedParameter<std::vector<Range>>(name)};
    }

    void refuseUnsupported(edm::ParameterSet const& parameters) {
      if (!parameters.getUntrackedParameter<Strings>("secondaryFileNames").empty()) {
        throw edm::Exception(edm::errors::Configuration)
            << "secondaryFileNames is not supported. Merge the columns into one file.";
      }
      auto const commands = parameters.getUntrackedParameter<Strings>("inputCommands");
      if (!commands.empty() && commands != Strings{"keep *"}) {
        throw edm::Exception(edm::errors::Configuration)
            << "inputCommands is not supported. Leave it out: only the columns that modules consume are read.";
      }
      Strings const modes{"noDuplicateCheck", "checkEachFile", "checkEachRealDataFile", "checkAllFilesOpened"};
      auto const mode = parameters.getUntrackedParameter<std::string>("duplicateCheckMode");
      if (std::ranges::find(modes, mode) == modes.end()) {
        throw edm::Exception(edm::errors::Configuration)
            << "duplicateCheckMode is '" << mode << "', and must be one of " << join(modes) << '.'
            << didYouMean(mode, modes);
      }
    }

    EventReader::Options readerOptions(edm::ParameterSet const& parameters) {
      refuseUnsupported(parameters);
      auto fileNames = parameters.getUntrackedParameter<Strings>("fileNames");
      if (fileNames.empty()) {
        throw edm::Exception(edm::errors::Configuration) << "fileNames is empty. Name at least one input file.";
      }
      return {.fileNames = std::move(fileNames),
              .treeName = parameters.getUntrackedParameter<std::string>("treeName"),
              .skipEvents = parameters.getUntrackedParameter<unsigned int>("skipEvents"),
              .skipBadFiles = parameters.getUntrackedParameter<bool>("skipBadFiles"),
              .selection = {.lumisToProcess = eventSet<edm::LuminosityBlockRange>(parameters, "lumisToProcess"),
                            .lumisToSkip = eventSet<edm::LuminosityBlockRange>(parameters, "lumisToSkip"),
                            .eventsToProcess = eventSet<edm::EventRange>(parameters, "eventsToProcess"),
                            .eventsToSkip = eventSet<edm::EventRange>(parameters, "eventsToSkip"),
                            .firstRun = parameters.getUntrackedParameter<unsigned int>("firstRun")}};
    }
  }  // namespace

  /// Reads events from files of any format, and offers their columns as products.
  class PoolSource : public edm::InputSource {
  public:
    PoolSource(edm::ParameterSet const& parameters, edm::InputSourceDescription const& description)
        : InputSource(parameters, description), reader_(readerOptions(parameters)) {}

    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
      edm::ParameterSetDescription description;
      description.addUntracked<Strings>("fileNames")->setComment("TTree, RNTuple or Parquet files.");
      description.addUntracked<std::string>("treeName", "")->setComment("By default the only tree, or else 'Events'.");
      description.addUntracked<unsigned int>("skipEvents", 0)->setComment("Counts selected events.");
      description.addUntracked<bool>("skipBadFiles", false)->setComment("Only warn of files that cannot be opened.");
      description.addUntracked<unsigned int>("firstRun", 1)->setComment("Earlier runs are skipped.");
      for (auto const* name : {"lumisToProcess", "lumisToSkip"}) {
        description.addUntracked(name, std::vector<edm::LuminosityBlockRange>{});
      }
      for (auto const* name : {"eventsToProcess", "eventsToSkip"}) {
        description.addUntracked(name, std::vector<edm::EventRange>{});
      }
      description.addUntracked<std::string>("duplicateCheckMode", "checkAllFilesOpened")
          ->setComment("Accepted; no event is dropped.");
      description.addUntracked("inputCommands", Strings{"keep *"})->setComment("Other values are not supported.");
      description.addUntracked("secondaryFileNames", Strings{})->setComment("Other values are not supported.");
      descriptions.addDefault(description);
    }

  private:
    struct Product {
      std::size_t column;  // its position in a chunk
      unsigned int token;
      void (*put)(edm::Event&, unsigned int token, Column const&, std::size_t row);
    };

    void productWanted(std::type_info const& type, std::string const& column) override {
      if (offer<bool, char, signed char, unsigned char, short, unsigned short, int, unsigned int, long, unsigned long,
                long long, unsigned long long, float, double>(type, column)) {
        return;
      }
      if (auto const* file = reader_.file()) {
        file->refuse(column, typeName(type));
      }
    }

    bool nextEvent(edm::EventAuxiliary& next) override {
      auto const id = reader_.next();
      if (id) {
        next = edm::EventAuxiliary{*id};
      }
      return id.has_value();
    }

    void readEvent(edm::Event& event) override {
      auto const& chunk = reader_.chunk();
      if (!chunkOwner_.isUninitialized()) {
        event.emplace(chunkOwner_, chunk);
      }
      for (auto const& product : products_) {
        product.put(event, product.token, (*chunk)[product.column], reader_.row());
      }
    }

    template <class... T>
    bool offer(std::type_info const& type, std::string const& column) {
      return ((offerAs<T, T>(type, column) || offerAs<std::vector<T>, T>(type, column) ||
               offerAs<std::span<T const>, T>(type, column)) ||
              ...);
    }

    template <class Whole, class Element>
    bool offerAs(std::type_info const& type, std::string const& column) {
      if (type != typeid(Whole)) {
        return false;
      }
      auto const position = reader_.request(column, {numberOf<Element>(), !std::is_same_v<Whole, Element>});
      addProduct({position, produces<Whole>(column).index(), &put<Whole, Element>},
                 std::is_same_v<Whole, std::span<Element const>>);
      return true;
    }

    void addProduct(Product const& product, bool isView) {
      products_.push_back(product);
      if (isView && chunkOwner_.isUninitialized()) {
        chunkOwner_ = produces<std::shared_ptr<Chunk const>>();
      }
    }

    template <class Whole, class Element>
    static void put(edm::Event& event, unsigned int index, Column const& column, std::size_t row) {
      edm::EDPutTokenT<Whole> const token{TokenIndex(index)};
      if constexpr (std::is_same_v<Whole, Element>) {
        event.emplace(token, column.value<Element>(row));
      } else {
        auto const list = column.list<Element>(row);
        event.emplace(token, list.data(), list.data() + list.size());
      }
    }

    EventReader reader_;
    std::vector<Product> products_;
    // Keeps an event's spans valid after the source has moved on to the next chunk or file.
    edm::EDPutTokenT<std::shared_ptr<Chunk const>> chunkOwner_;
  };

}  // namespace septum::internal

using septum::internal::PoolSource;
DEFINE_FWK_INPUT_SOURCE(PoolSource);
