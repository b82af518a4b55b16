#include <algorithm>
#include <set>

#include "FWCore/EventFormat/interface/Codec.h"
#include "FWCore/EventFormat/interface/Types.h"
#include "FWCore/EventFormat/src/LayoutParts.h"
#include "FWCore/Framework/interface/TriggerResults.h"
#include "FWCore/Table/interface/detail/TableLayout.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  /// Decides the leaves of a type, and their names.
  class Codec::Builder {
  public:
    Builder(Codec& codec, bool takesViews) : codec_(codec), takesViews_(takesViews) {}

    Node build(TypeStructure const& given, std::string const& path, unsigned level) {
      TypeStructure const& structure = resolve(given);
      if (std::ranges::count(enclosing_, &structure) > 0)
        refuse(structure, "holds itself");
      enclosing_.push_back(&structure);
      Node node{&structure, 0, level, leafCount()};
      std::size_t const referencesBefore = codec_.references_.size();
      addLeaves(node, path);
      node.endLeaf = leafCount();
      node.holdsReferences = codec_.references_.size() > referencesBefore;
      enclosing_.pop_back();
      return node;
    }

    /// For a product, or the element of a list, which a file could not count without any leaf.
    Node buildWhole(TypeStructure const& structure, std::string const& path, unsigned level) {
      Node node = build(structure, path, level);
      if (node.firstLeaf == node.endLeaf)
        refuse(structure, "has no members to store");
      return node;
    }

  private:
    using Kind = TypeStructure::Kind;

    [[noreturn]] static void refuse(TypeStructure const& structure, std::string const& reason) {
      throw Unstorable(typeName(*structure.info) + ' ' + reason);
    }

    static TypeStructure const& resolve(TypeStructure const& structure) {
      if (structure.kind != Kind::Class || *structure.info == typeid(edm::TriggerResults) ||
          LayoutStructure::of(structure))
        return structure;
      TypeStructure const* const described = findClass(*structure.info);
      if (!described || described->kind == Kind::Class)
        refuse(structure, "has neither SEPTUM_MEMBERS nor a dictionary");
      return *described;
    }

    static Number numberOf(Kind kind, std::size_t size) {
      return kind == Kind::Bool ? Number::Bool : numberWith(kind == Kind::Floating, kind != Kind::Unsigned, size);
    }

    unsigned leafCount() const { return static_cast<unsigned>(codec_.leaves_.size()); }
    void add(std::string path, ColumnType type) { codec_.leaves_.push_back({std::move(path), type}); }

    void addLeaves(Node& node, std::string const& path) {
      TypeStructure const& structure = *node.structure;
      unsigned const level = node.level;
      if (auto const* const layout = LayoutStructure::of(structure))
        return addParts(node, *layout, path);
      switch (structure.kind) {
        case Kind::Class:  // TriggerResults
          add(path + ".state[]", {Number::UInt8, level + 1});
          add(path + ".index[]", {Number::UInt32, level + 1});
          return add(path + ".menu", {Number::UInt64, level});
        case Kind::Text:
          return add(path, textType(level + 1));
        case Kind::List:
          if (!structure.reset && !structure.refill && !(takesViews_ && structure.range))
            refuse(structure, "is only a view, or its elements have no default constructor");
          node.children.push_back(buildWhole(*structure.element, path + "[]", level + 1));
          return;
        case Kind::Record:
          return addMembers(node, path);
        case Kind::Table:
          for (ColumnLayout const& column : structure.table()) {
            constexpr Kind kinds[] = {Kind::Bool, Kind::Signed, Kind::Unsigned, Kind::Floating};
            // A product's columns are named as in NanoAOD, so that any reader of that can use them.
            add(path + (enclosing_.size() == 1 ? '_' : '.') + column.name + (column.isArray() ? "[][]" : "[]"),
                {numberOf(kinds[static_cast<int>(column.kind)], column.numberSize), level + 1 + column.isArray()});
          }
          return;
        case Kind::Reference:
          codec_.references_.push_back(&structure);
          add(path + ".id", {Number::UInt64, level});
          return add(path + ".key", {Number::Int64, level});
        default:
          return add(path, {numberOf(structure.kind, structure.size), level});
      }
    }

    /// A child for each part. They are named as a table's columns are.
    void addParts(Node& node, LayoutStructure const& layout, std::string const& path) {
      char const separator = path.find_first_of(".[") == std::string::npos ? '_' : '.';
      std::set<std::string> taken;
      forEachPart(layout, [&](LayoutPart const& part) {
        std::string name = part.name();
        while (!taken.insert(name).second)
          name += '_';
        TypeStructure const& value = part.item ? *part.item->value : structureOf<std::int32_t>;
        bool const isMatrix = part.item && part.item->kind == LayoutItem::Kind::Matrix;
        if (isMatrix && (value.kind < Kind::Bool || value.kind > Kind::Floating))
          refuse(value, "is no plain number, as the coefficients of '" + name + "' must be");
        std::string const lists = isMatrix ? "[][]" : part.hasRows() ? "[]" : "";
        node.children.push_back(buildWhole(value, (name.empty() ? path : path + separator + name) + lists,
                                           node.level + part.hasRows() + isMatrix));
        if (node.children.back().holdsReferences)
          refuse(value, "holds a Ref or Ptr, which a portable collection or object cannot store");
      });
    }

    /// With those of its base classes, which come first.
    static void listMembers(TypeStructure const& record, std::ptrdiff_t offset, std::vector<Member>& all) {
      if (!record.members)
        refuse(record, "has no default constructor");
      std::vector<Member> members;
      record.members(members);
      for (Member member : members) {
        TypeStructure const& structure = resolve(*member.structure);
        if (member.offset < 0 || member.offset + structure.size > record.size)
          refuse(record, "lists '" + std::string(member.name) + "', which does not lie in it");
        member.offset += offset;
        if (member.name.empty() && structure.kind == Kind::Record)
          listMembers(structure, member.offset, all);
        else
          all.push_back(member);
      }
    }

    void addMembers(Node& node, std::string const& path) {
      std::vector<Member> members;
      listMembers(*node.structure, 0, members);
      std::set<std::string> taken;
      for (Member const& member : members) {
        std::string name(member.name.empty() ? "elements" : member.name);
        if (name.size() > 1 && name.ends_with('_'))
          name.pop_back();
        for (name = plainName(name); !taken.insert(name).second;)
          name += '_';
        bool const isWhole = member.name.empty() && members.size() == 1;
        Node child = build(*member.structure, isWhole ? path : path.empty() ? name : path + '.' + name, node.level);
        child.offset = member.offset;
        node.children.push_back(std::move(child));
      }
    }

    Codec& codec_;
    bool takesViews_;
    std::vector<TypeStructure const*> enclosing_;
  };

  Codec::Codec(TypeStructure const& structure, std::string const& field, Use use)
      : top_(Builder(*this, use == Use::WriteOnly).buildWhole(structure, field, 0)) {
    if (use != Use::WriteOnly && !structure.make)
      throw Unstorable(typeName(*structure.info) + " has no default constructor");
  }

}  // namespace septum::internal
