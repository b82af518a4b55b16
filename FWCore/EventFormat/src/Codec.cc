#include "FWCore/EventFormat/interface/Codec.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "FWCore/EventFormat/interface/Types.h"
#include "FWCore/EventFormat/src/LayoutParts.h"
#include "FWCore/Framework/interface/TriggerResults.h"
#include "FWCore/Table/interface/detail/TableLayout.h"
#include "FWCore/Utilities/interface/Exception.h"

namespace septum::internal {

  namespace {
    using Kind = TypeStructure::Kind;

    bool isNumber(TypeStructure const& structure) {
      return structure.kind >= Kind::Bool && structure.kind <= Kind::Floating;
    }

    void* advanced(void* address, std::size_t bytes) { return static_cast<char*>(address) + bytes; }
    void const* advanced(void const* address, std::size_t bytes) { return static_cast<char const*>(address) + bytes; }

    /// Calls `action` with each element, through the plain function that a TypeStructure takes.
    template <class Action>
    void passElement(void* action, void* element) {
      (*static_cast<Action*>(action))(element);
    }

    template <class Action>
    void forEachElement(TypeStructure const& structure, void* list, Action action) {
      if (!structure.range)
        return structure.each(list, &passElement<Action>, &action);
      auto const elements = structure.range(list);
      for (std::size_t index = 0; index != elements.size; ++index)
        action(advanced(elementsToFill(elements), index * structure.element->size));
    }

    /// The leaves of one list are separate columns, so a damaged file could give them different lengths.
    void requireItems(Column const& column, unsigned level, std::size_t end) {
      if (end > column.items(level))
        throw std::runtime_error("its columns do not agree in length");
    }

    struct Bounds {
      std::size_t first, size;
    };

    Bounds boundsOf(Column const& column, unsigned level, std::size_t index) {
      requireItems(column, level, index + 1);
      auto const* const offsets = column.offsets(level) + index;
      requireItems(column, level + 1, offsets[1]);
      return {offsets[0], offsets[1] - offsets[0]};
    }

    void requireArrayLength(std::size_t stored, std::size_t wanted) {
      if (stored != wanted)
        throw std::runtime_error("it has " + std::to_string(stored) + " values for an array of " +
                                 std::to_string(wanted));
    }

    /// Where the numbers of some of the innermost lists lie.
    Bounds numbersOfArrays(Column const& column, Bounds lists, std::size_t length) {
      unsigned const level = column.type().depth - 1;
      requireItems(column, level, lists.first + lists.size);
      for (std::size_t list = 0; list != lists.size; ++list)
        requireArrayLength(boundsOf(column, level, lists.first + list).size, length);
      return {column.offsets(level)[lists.first], lists.size * length};
    }

    void readNumbers(Column const* column, Bounds bounds, void* numbers, std::size_t size) {
      if (!column)
        return;
      requireItems(*column, column->type().depth, bounds.first + bounds.size);
      std::copy_n(column->numbers<char>() + bounds.first * size, bounds.size * size, static_cast<char*>(numbers));
    }

    template <class T>
    T readNumber(Column const* column, std::size_t index, T number = {}) {
      readNumbers(column, {index, 1}, &number, sizeof(T));
      return number;
    }

    std::size_t writeTriggers(edm::TriggerResults const& results, Column* columns, unsigned level) {
      unsigned const count = results.size();
      columns[0].addList(level, count);
      columns[1].addList(level, count);
      for (unsigned path = 0; path != count; ++path) {
        appendNumber<std::uint8_t>(columns[0], results.state(path));
        appendNumber<std::uint32_t>(columns[1], results.index(path));
      }
      appendNumber(columns[2], menuIdOf(results.names()));
      return 16 + 5 * std::size_t{count};
    }

    edm::TriggerResults readTriggers(StoredRow const& row, unsigned leaf, Bounds bounds, std::size_t index) {
      std::vector<edm::HLTPathStatus> paths(bounds.size);
      for (std::size_t item = bounds.first; auto& path : paths) {
        auto const state = readNumber<std::uint8_t>(row.column(leaf), item);
        path = {static_cast<edm::hlt::HLTState>(state % 4), readNumber<std::uint32_t>(row.column(leaf + 1), item++)};
      }
      auto const& names = menuWithId(readNumber<std::uint64_t>(row.column(leaf + 2), index));
      if (paths.size() > names.size() && names.size() > 0)
        throw std::runtime_error("it has more results than Paths");
      return {std::move(paths), names};
    }

    /// From the first of the leaves that the file has.
    Bounds boundsOf(StoredRow const& row, unsigned leaf, unsigned endLeaf, unsigned level, std::size_t index) {
      for (; leaf != endLeaf; ++leaf)
        if (Column const* const column = row.column(leaf))
          return boundsOf(*column, level, index);
      return {0, 0};
    }

    /// `write` is the codec's, for the values of one part.
    template <class Node, class Write>
    std::size_t writeLayout(Node const& node, void const* product, Column* columns, Write write) {
      LayoutStructure const& layout = *LayoutStructure::of(*node.structure);
      LayoutPlaces const places = layout.locate(product);
      std::size_t bytes = 0;
      auto next = node.children.begin();
      forEachPart(layout, [&](LayoutPart const& part) {
        Node const& child = *next++;
        std::span const leaves(columns + child.firstLeaf, columns + child.endLeaf);
        void const* values = part.item ? places.addresses[part.position] : places.sizes + part.block;
        std::vector<char> const zeros(values ? 0 : child.structure->size);
        if (!values)
          values = zeros.data();
        std::size_t const rows = part.hasRows() ? places.sizes[part.block] : 1;
        std::size_t const coefficients = part.item ? part.item->coefficients : 0;
        if (part.hasRows())
          for (Column& leaf : leaves)
            leaf.addList(node.level, rows);
        if (coefficients == 0) {
          bytes += write(child, values, rows, columns);
          return;
        }
        std::size_t const size = child.structure->size;
        leaves[0].addLists(node.level + 1, rows, coefficients);
        void* const numbers = leaves[0].addNumbers(rows * coefficients);
        forEachCoefficient(layout, *part.item, rows, [&](std::size_t inLayout, std::size_t inFile) {
          std::memcpy(static_cast<char*>(numbers) + inFile, static_cast<char const*>(values) + inLayout, size);
        });
        bytes += rows * coefficients * size;
      });
      return bytes;
    }

    template <class Node>
    std::vector<std::int32_t> sizesOfBlocks(Node const& node, StoredRow const& row, std::size_t index) {
      LayoutStructure const& layout = *LayoutStructure::of(*node.structure);
      std::vector<std::int32_t> sizes(layout.blocks);
      std::vector<bool> isKnown(layout.blocks);
      auto next = node.children.begin();
      forEachPart(layout, [&](LayoutPart const& part) {
        Node const& child = *next++;
        if (!part.item)
          sizes[part.block] = readNumber<std::int32_t>(row.column(child.firstLeaf), index);
        for (unsigned leaf = child.firstLeaf; part.hasRows() && leaf != child.endLeaf; ++leaf)
          if (Column const* const column = row.column(leaf)) {
            std::size_t const rows = boundsOf(*column, node.level, index).size;
            if (rows > INT32_MAX || (isKnown[part.block] && std::cmp_not_equal(rows, sizes[part.block])))
              throw std::runtime_error("its columns do not agree in length");
            sizes[part.block] = static_cast<std::int32_t>(rows);
            isKnown[part.block] = true;
          }
      });
      return sizes;
    }

    /// What the file lacks is 0.
    template <class Node, class Read>
    void readLayout(Node const& node, void* product, StoredRow const& row, std::size_t index, Read read) {
      LayoutStructure const& layout = *LayoutStructure::of(*node.structure);
      layout.allocate(product, sizesOfBlocks(node, row, index).data());
      void* const* const addresses = layout.locate(product).addresses;
      auto next = node.children.begin();
      forEachPart(layout, [&](LayoutPart const& part) {
        Node const& child = *next++;
        Bounds const rows =
            part.hasRows() ? boundsOf(row, child.firstLeaf, child.endLeaf, node.level, index) : Bounds{index, 1};
        if (!part.item || rows.size == 0)
          return;
        void* const values = addresses[part.position];
        if (part.item->coefficients == 0)
          return read(child, values, rows.size, row, rows.first);
        Column const& column = *row.column(child.firstLeaf);
        std::size_t const size = child.structure->size;
        char const* const numbers =
            column.numbers<char>() + numbersOfArrays(column, rows, part.item->coefficients).first * size;
        forEachCoefficient(layout, *part.item, rows.size, [&](std::size_t inLayout, std::size_t inFile) {
          std::memcpy(static_cast<char*>(values) + inLayout, numbers + inFile, size);
        });
      });
    }
  }  // namespace

  std::size_t Codec::write(Node const& node, void const* values, std::size_t count, Column* columns) {
    TypeStructure const& structure = *node.structure;
    if (isNumber(structure))
      return appendNumbers(columns[node.firstLeaf], values, count, structure.size);
    std::size_t bytes = 0;
    for (std::size_t index = 0; index != count; ++index)
      bytes += writeOne(node, advanced(values, index * structure.size), columns);
    return bytes;
  }

  std::size_t Codec::writeOne(Node const& node, void const* value, Column* columns) {
    TypeStructure const& structure = *node.structure;
    Column* column = columns + node.firstLeaf;
    std::size_t bytes = sizeof(Column::Offset);
    switch (structure.kind) {
      case Kind::List:
        return bytes + writeList(node, value, columns);
      case Kind::Record:
        for (Node const& member : node.children)
          bytes += write(member, advanced(value, member.offset), 1, columns);
        return bytes;
      case Kind::Text: {
        auto const& text = *static_cast<std::string const*>(value);
        column->addList(node.level, text.size());
        return bytes + appendNumbers(*column, text.data(), text.size(), 1);
      }
      case Kind::Table: {
        TableLayout const& layout = structure.table();
        auto const [numbers, size] = layout.rows(value);
        for (std::size_t index = 0; index != layout.columnCount; ++index, ++column) {
          ColumnLayout const& member = layout.columns[index];
          column->addList(node.level, size);
          if (member.isArray())
            column->addLists(node.level + 1, size, member.arrayLength);
          bytes += appendNumbers(*column, numbers[index], size * member.numbersInRow(), member.numberSize);
        }
        return bytes;
      }
      case Kind::Reference: {
        auto const [id, key] = structure.load(value);
        if (key >= 0 && !id.isValid())
          throw edm::Exception(edm::errors::InvalidReference)
              << "A Ref or Ptr to something that is in no product cannot be stored. Make it from a Handle.";
        appendNumber(column[0], id);
        appendNumber(column[1], key);
        return 16;
      }
      default:
        if (LayoutStructure::of(structure))
          return bytes + writeLayout(node, value, columns, [](auto&&... all) { return write(all...); });
        return writeTriggers(*static_cast<edm::TriggerResults const*>(value), column, node.level);
    }
  }

  std::size_t Codec::writeList(Node const& node, void const* list, Column* columns) {
    Node const& element = node.children.front();
    std::size_t bytes = 0, count = 0;
    if (node.structure->range) {
      auto const [data, size] = node.structure->range(list);
      bytes = write(element, data, size, columns);
      count = size;
    } else {
      auto add = [&](void const* value) {
        bytes += write(element, value, 1, columns);
        ++count;
      };
      node.structure->each(list, &passElement<decltype(add)>, &add);
    }
    for (unsigned leaf = node.firstLeaf; leaf != node.endLeaf; ++leaf)
      columns[leaf].addList(node.level, count);
    return bytes;
  }

  void Codec::read(Node const& node, void* values, std::size_t count, StoredRow const& row, std::size_t first) {
    TypeStructure const& structure = *node.structure;
    if (isNumber(structure))
      return readNumbers(row.column(node.firstLeaf), {first, count}, values, structure.size);
    // What the file lacks keeps its default value.
    if (std::all_of(row.positions + node.firstLeaf, row.positions + node.endLeaf,
                    [](unsigned position) { return position == StoredRow::absent; }))
      return;
    for (std::size_t index = 0; index != count; ++index)
      readOne(node, advanced(values, index * structure.size), row, first + index);
  }

  void Codec::readOne(Node const& node, void* value, StoredRow const& row, std::size_t index) {
    TypeStructure const& structure = *node.structure;
    unsigned leaf = node.firstLeaf;
    auto const bounds = [&] { return boundsOf(row, node.firstLeaf, node.endLeaf, node.level, index); };
    switch (structure.kind) {
      case Kind::List:
        return readList(node, value, row, index);
      case Kind::Record:
        for (Node const& member : node.children)
          read(member, advanced(value, member.offset), 1, row, index);
        return;
      case Kind::Text: {
        auto const [first, size] = bounds();
        static_cast<std::string*>(value)->assign(row.column(leaf)->numbers<char>() + first, size);
        return;
      }
      case Kind::Table: {
        Bounds const rows = bounds();
        TableLayout const& layout = structure.table();
        // A default table owns nothing, so another can be made over it.
        void* const* numbers = layout.rows(layout.make(value, rows.size)).columns;
        for (ColumnLayout const& column : layout) {
          if (Column const* const stored = row.column(leaf))
            readNumbers(stored, column.isArray() ? numbersOfArrays(*stored, rows, column.arrayLength) : rows, *numbers,
                        column.numberSize);
          else
            layout.fillWithDefault(leaf - node.firstLeaf, *numbers, rows.size);
          ++leaf;
          ++numbers;
        }
        return;
      }
      case Kind::Reference: {
        static void const* const nowhere = nullptr;
        auto const id = readNumber<edm::ProductID>(row.column(leaf), index);
        return structure.point(value, {id, readNumber(row.column(leaf + 1), index, -1LL)}, &nowhere, nullptr);
      }
      default:
        if (LayoutStructure::of(structure))
          return readLayout(node, value, row, index, [](auto&&... all) { read(all...); });
        *static_cast<edm::TriggerResults*>(value) =
            readTriggers(row, leaf, boundsOf(row, leaf, leaf + 2, node.level, index), index);
    }
  }

  void Codec::readList(Node const& node, void* list, StoredRow const& row, std::size_t index) {
    Bounds bounds = boundsOf(row, node.firstLeaf, node.endLeaf, node.level, index);
    Node const& element = node.children.front();
    if (!node.structure->reset) {
      auto fill = [&](void* value) { read(element, value, 1, row, bounds.first++); };
      return node.structure->refill(list, bounds.size, &passElement<decltype(fill)>, &fill);
    }
    auto const room = node.structure->reset(list, bounds.size);
    if (room.size != bounds.size)
      throw std::runtime_error("it has " + std::to_string(bounds.size) + " values for an array of " +
                               std::to_string(room.size));
    read(element, elementsToFill(room), room.size, row, bounds.first);
  }

  void Codec::visitReferences(Node const& node, void* value, ReferenceVisitor const& visit) {
    if (!node.holdsReferences)
      return;
    if (node.structure->kind == Kind::Reference)
      visit(*node.structure, value);
    else if (node.structure->kind == Kind::List)
      forEachElement(*node.structure, value, [&](void* element) { visitReferences(node.children[0], element, visit); });
    else
      for (Node const& member : node.children)
        visitReferences(member, advanced(value, member.offset), visit);
  }

}  // namespace septum::internal
