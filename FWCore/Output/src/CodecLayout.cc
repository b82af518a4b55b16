#include <algorithm>
#include <bit>
#include <set>

#include "FWCore/Framework/interface/TriggerResults.h"
#include "FWCore/Output/interface/Codec.h"
#include "FWCore/Output/interface/Types.h"
#include "FWCore/Table/interface/detail/TableLayout.h"
#include "FWCore/Utilities/interface/detail/Names.h"

namespace septum::internal {

  /// Decides the leaves of a type, and their names.
  class Codec::Builder {
  public:
    Builder(Codec& codec, bool takesViews) : codec_(codec), takesViews_(takesViews) {}

    Node build(Shape const& given, std::string const& path, unsigned level) {
      Shape const& shape = resolve(given);
      if (std::ranges::count(enclosing_, &shape) > 0)
        refuse(shape, "holds itself");
      enclosing_.push_back(&shape);
      Node node{&shape, 0, level, leafCount()};
      std::size_t const referencesBefore = codec_.references_.size();
      addLeaves(node, path);
      node.endLeaf = leafCount();
      node.holdsReferences = codec_.references_.size() > referencesBefore;
      enclosing_.pop_back();
      return node;
    }

    /// For a product, or the element of a list, which a file could not count without any leaf.
    Node buildWhole(Shape const& shape, std::string const& path, unsigned level) {
      Node node = build(shape, path, level);
      if (node.firstLeaf == node.endLeaf)
        refuse(shape, "has no members to store");
      return node;
    }

  private:
    using Kind = Shape::Kind;

    [[noreturn]] static void refuse(Shape const& shape, std::string const& reason) {
      throw Unstorable(typeName(*shape.info) + ' ' + reason);
    }

    static Shape const& resolve(Shape const& shape) {
      if (shape.kind != Kind::Class || *shape.info == typeid(edm::TriggerResults))
        return shape;
      Shape const* const described = findClass(*shape.info);
      if (!described || described->kind == Kind::Class)
        refuse(shape, "has neither SEPTUM_MEMBERS nor a dictionary");
      return *described;
    }

    static Number numberOf(Kind kind, std::size_t size) {
      if (kind == Kind::Bool)
        return Number::Bool;
      if (kind == Kind::Floating)
        return size == sizeof(float) ? Number::Float : Number::Double;
      return static_cast<Number>(static_cast<int>(Number::Int8) + 2 * std::countr_zero(size) +
                                 (kind == Kind::Unsigned));
    }

    unsigned leafCount() const { return static_cast<unsigned>(codec_.leaves_.size()); }
    void add(std::string path, ColumnType type) { codec_.leaves_.push_back({std::move(path), type}); }

    void addLeaves(Node& node, std::string const& path) {
      Shape const& shape = *node.shape;
      unsigned const level = node.level;
      switch (shape.kind) {
        case Kind::Class:  // TriggerResults
          add(path + ".state[]", {Number::UInt8, level + 1});
          add(path + ".index[]", {Number::UInt32, level + 1});
          return add(path + ".menu", {Number::UInt64, level});
        case Kind::Text:
          return add(path, textType(level + 1));
        case Kind::List:
          if (!shape.reset && !shape.refill && !(takesViews_ && shape.range))
            refuse(shape, "is only a view, or its elements have no default constructor");
          node.children.push_back(buildWhole(*shape.element, path + "[]", level + 1));
          return;
        case Kind::Record:
          return addMembers(node, path);
        case Kind::Table:
          for (ColumnLayout const& column : shape.table()) {
            constexpr Kind kinds[] = {Kind::Bool, Kind::Signed, Kind::Unsigned, Kind::Floating};
            // A product's columns are named as in NanoAOD, so that any reader of that can use them.
            add(path + (enclosing_.size() == 1 ? '_' : '.') + column.name + "[]",
                {numberOf(kinds[static_cast<int>(column.kind)], column.elementSize), level + 1});
          }
          return;
        case Kind::Reference:
          codec_.references_.push_back(&shape);
          add(path + ".id", {Number::UInt64, level});
          return add(path + ".key", {Number::Int64, level});
        default:
          return add(path, {numberOf(shape.kind, shape.size), level});
      }
    }

    /// With those of its base classes, which come first.
    static void listMembers(Shape const& record, std::ptrdiff_t offset, std::vector<Member>& all) {
      if (!record.members)
        refuse(record, "has no default constructor");
      std::vector<Member> members;
      record.members(members);
      for (Member member : members) {
        Shape const& shape = resolve(*member.shape);
        if (member.offset < 0 || member.offset + shape.size > record.size)
          refuse(record, "lists '" + std::string(member.name) + "', which does not lie in it");
        member.offset += offset;
        if (member.name.empty() && shape.kind == Kind::Record)
          listMembers(shape, member.offset, all);
        else
          all.push_back(member);
      }
    }

    void addMembers(Node& node, std::string const& path) {
      std::vector<Member> members;
      listMembers(*node.shape, 0, members);
      std::set<std::string> taken;
      for (Member const& member : members) {
        std::string name(member.name.empty() ? "elements" : member.name);
        if (name.size() > 1 && name.ends_with('_'))
          name.pop_back();
        for (name = plainName(name); !taken.insert(name).second;)
          name += '_';
        bool const isWhole = member.name.empty() && members.size() == 1;
        Node child = build(*member.shape, isWhole ? path : path.empty() ? name : path + '.' + name, node.level);
        child.offset = member.offset;
        node.children.push_back(std::move(child));
      }
    }

    Codec& codec_;
    bool takesViews_;
    std::vector<Shape const*> enclosing_;
  };

  Codec::Codec(Shape const& shape, std::string const& field, Use use)
      : top_(Builder(*this, use == Use::WriteOnly).buildWhole(shape, field, 0)) {
    if (use != Use::WriteOnly && !shape.make)
      throw Unstorable(typeName(*shape.info) + " has no default constructor");
  }

}  // namespace septum::internal
