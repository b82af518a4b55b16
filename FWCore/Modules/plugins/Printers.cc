#include <sstream>

#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/OutputModule.h"
#include "FWCore/MessageLogger/interface/MessageLogger.h"

namespace {

  std::string listContent(edm::Event const& event, edm::SelectedProducts const& products) {
    std::ostringstream text;
    for (auto const& [product, token] : products)
      if (event.contains(token))
        text << '\n'
             << product->friendlyClassName() << " \"" << product->moduleLabel() << "\" \""
             << product->productInstanceName() << "\" \"" << product->processName() << '"';
    return text.str();
  }

  /// Lists the products that each event has. To know that, it has them all made.
  class EventContentAnalyzer : public edm::one::EDAnalyzer<> {
  public:
    explicit EventContentAnalyzer(edm::ParameterSet const& parameters)
        : listsContent_(parameters.getUntrackedParameter<bool>("listContent")) {
      for (auto const* name : {"verbose", "listProvenance"})
        if (parameters.getUntrackedParameter<bool>(name))
          throw edm::Exception(edm::errors::UnimplementedFeature) << name << " = True is not supported.";
      callWhenNewProductsRegistered([this](edm::ProductDescription const& product) {
        // On a Path it could not wait for the results of all Paths.
        if (product.branchType() != edm::InEvent || product.moduleLabel() == "TriggerResults")
          return;
        edm::InputTag const tag(product.moduleLabel(), product.productInstanceName(), product.processName());
        products_.emplace_back(&product, consumes(edm::TypeToGet(product.unwrappedTypeID()), tag));
      });
    }

    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
      edm::ParameterSetDescription description;
      description.addUntracked<bool>("listContent", true);
      description.addUntracked<bool>("getData", false)->setComment("No effect: products are always made.");
      description.addUntracked<bool>("verbose", false)->setComment("Not supported.");
      description.addUntracked<bool>("listProvenance", false)->setComment("Not supported.");
      descriptions.add("printContent", description);
    }

  private:
    void analyze(edm::Event const& event, edm::EventSetup const&) override {
      if (listsContent_)
        edm::LogAbsolute("EventContent") << "Products of " << event.id()
                                         << ", as type, label, instance and process:" << listContent(event, products_);
    }

    bool listsContent_;
    edm::SelectedProducts products_;
  };

  /// Prints the id of each selected event and, at a `verbosity` above 1, its kept products.
  class AsciiOutputModule : public edm::one::OutputModule<> {
  public:
    explicit AsciiOutputModule(edm::ParameterSet const& parameters)
        : edm::one::OutputModuleBase(parameters),
          OutputModule(parameters),
          prescale_(parameters.getUntrackedParameter<unsigned int>("prescale")),
          verbosity_(parameters.getUntrackedParameter<unsigned int>("verbosity")) {
      if (prescale_ == 0)
        throw edm::Exception(edm::errors::Configuration, "prescale must be at least 1.");
    }

    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
      edm::ParameterSetDescription description;
      description.addUntracked<unsigned int>("prescale", 1);
      description.addUntracked<unsigned int>("verbosity", 1);
      fillDescription(description);
      descriptions.add("asciiOutput", description);
    }

  private:
    void write(edm::EventForOutput const& event) override {
      if (++events_ % prescale_ == 0 && verbosity_ > 0)
        edm::LogAbsolute("AsciiOut") << ">>> processing event # " << event.id()
                                     << (verbosity_ > 1 ? listContent(event, keptProducts()[edm::InEvent]) : "");
    }
    void writeLuminosityBlock(edm::LuminosityBlockForOutput const&) override {}
    void writeRun(edm::RunForOutput const&) override {}
    void endJob() override { edm::LogAbsolute("AsciiOut") << ">>> processed " << events_ << " events"; }

    unsigned int prescale_, verbosity_;
    unsigned long long events_ = 0;
  };

}  // namespace

DEFINE_FWK_MODULE(EventContentAnalyzer);
DEFINE_FWK_MODULE(AsciiOutputModule);
