#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "FWCore/Framework/interface/EventSetupRecord.h"
#include "FWCore/Framework/interface/InputSource.h"

namespace septum::internal {

  /// What a test tells the job's source and EventSetup to provide.
  struct TestScript {
    struct Product {
      ProductType const* type;
      edm::InputTag tag;
    };
    struct Condition {
      RecordType const* record;
      std::type_info const* type;
      std::string label;
      std::shared_ptr<void const> value = {};
    };
    struct Item {
      edm::InputSource::ItemType type;
      edm::EventID id;
    };

    /// Makes the job that `configuration` describes read from this script.
    void attachTo(edm::ParameterSet& configuration);

    std::vector<Product> products;
    std::vector<Condition> conditions;
    /// The job ends when it finds none.
    std::optional<Item> next;
    std::vector<std::function<void(edm::Event&)>> puts;
  };

}  // namespace septum::internal
