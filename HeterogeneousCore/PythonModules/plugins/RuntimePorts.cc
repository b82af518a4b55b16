#include "HeterogeneousCore/PythonModules/plugins/RuntimePorts.h"

#include <algorithm>

#include "FWCore/RuntimeTables/interface/ProductForm.h"
#include "FWCore/Utilities/interface/Names.h"
#include "HeterogeneousCore/Device/interface/detail/UntypedQueue.h"

namespace septum::internal {

  namespace {
    constexpr char const* deviceTypeOpening = "septum::internal::offload::OnDevice<";

    bool isTableOnDevice(ProductType const& type) { return typeName(*type.info).starts_with(deviceTypeOpening); }
  }  // namespace

  RuntimeInput::RuntimeInput(offload::DeviceModule& module, edm::InputTag const& tag, TableRequest request)
      : module_(module),
        declared_(declarationsOf(module)),
        wanted_(std::move(request), &isTableOnDevice),
        port_(offload::declareInput(module, wantedType<offload::EventSlice>, wanted_.type(), layout_, nullptr, tag)),
        onHost_(declared_.inputs().size() - 1) {}

  void RuntimeInput::resolve() {
    Input const& onHost = declared_.inputs()[onHost_];
    bool const isOnDevice = declared_.inputs()[onHost_ - 1].product != nullptr;
    if (!isOnDevice && !onHost.product)
      throwNotFound(&onHost);
    ProductType const& type = isOnDevice ? *onHost.type.described : *onHost.product->record().type;
    match_.emplace(schemaOf(type).value(), wanted_.request, onHost.tag);
    if (isOnDevice)
      return;
    if (type.structure->kind != TypeStructure::Kind::Table)
      throw edm::Exception(edm::errors::ProductNotFound)
          << "The product '" << onHost.tag.encode() << "' is a " << typeName(*type.info)
          << " on the host, from where only tables and a file's columns go to a device. Have its module put a table.";
    layout_ = type.structure->table();
    auto const& columns = wanted_.request.columns;
    if (!columns.empty() && std::ranges::all_of(columns, [](auto const& each) { return each.fallback.has_value(); }))
      provideDefaults(type);
  }

  void RuntimeInput::provideDefaults(ProductType const& type) {
    auto const& [schema, origins] = match();
    std::size_t const rows = schema.hasOneRow ? 1 : 0;
    defaults_ = {layout_.make(nullptr, rows), type.deleteFromHeap};
    for (std::size_t index = 0; rows != 0 && index != origins.size(); ++index)
      if (auto const& origin = origins[index]) {
        // The default need not fit the narrower type that the product has.
        if (origin->type != schema.columns[index].type)
          return;
        schema.columns[index].fillWithDefault(layout_.rows(defaults_.get()).columns[origin->column], rows);
      }
    offload::standInFor(module_, port_, defaults_.get());
  }

  RuntimeOutput::Product::Product(offload::DeviceModule& module,
                                  std::string const& instance,
                                  ProductType const& hostType,
                                  TableLayout const& hostLayout,
                                  ColumnMatch columns)
      : match(std::move(columns)),
        layout(hostLayout),
        declared_(declarationsOf(module)),
        declaration_(declared_.outputs().size()),
        onHost_(hostType),
        deviceName_(deviceTypeOpening + typeName(*hostType.info) + '>'),
        onDevice_(productTypeOf<offload::OnDevice<void>>) {
    onDevice_.info = &deviceInfo_;
    port = offload::declareOutput(module, onDevice_, onHost_, layout, instance);
  }

  bool RuntimeOutput::Product::isRead() const {
    auto const declarations = declared_.outputs().subspan(declaration_, 2);
    return std::ranges::any_of(declarations, [](auto const& product) { return product.record().readers > 0; });
  }

  RuntimeOutput::RuntimeOutput(offload::DeviceModule& module, RuntimeSchema schema, std::string instance)
      : module_(module), schema_(std::move(schema)), instance_(std::move(instance)) {
    // Host modules get a plain column as a number or a vector.
    ProductForm const form = formOf(schema_);
    TableLayout layout = tableTypeOf(schema_).structure->table();
    layout.borrow = form.borrow;
    products_.emplace_back(module_, instance_, *form.type, layout, ColumnMatch(schema_, {}, {}));
  }

  void RuntimeOutput::tableWanted(Input const& input, std::string const& instance) {
    if (instance != instance_)
      return;
    auto product =
        std::ranges::find_if(products_, [&](Product const& each) { return input.type.accepts(each.onHost_); });
    if (product == products_.end()) {
      ProductType const& type = transientTypeOf(*input.type.described);
      products_.emplace_back(module_, instance_, type, type.structure->table(),
                             ColumnMatch(schema_, TableRequest::of(schemaOf(type).value()), input.tag));
      product = products_.end() - 1;
    }
    // Only a device module's own declaration, just before, has the type by which it will look for the rows.
    if (input.isFallback && typeName(*(&input - 1)->type.info).starts_with(deviceTypeOpening))
      product->onDevice_.info = (&input - 1)->type.info;
  }

}  // namespace septum::internal
