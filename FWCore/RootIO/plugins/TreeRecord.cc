#include "FWCore/RootIO/plugins/TreeRecord.h"

#include <TClass.h>
#include <TClassTable.h>
#include <TFile.h>
#include <TKey.h>
#include <TList.h>
#include <TObjArray.h>
#include <TStreamerElement.h>
#include <TVirtualStreamerInfo.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "FWCore/RootIO/plugins/StreamedBytes.h"

namespace septum::internal {

  namespace {
    void requireOfRecord(bool condition, char const* fault) {
      if (!condition)
        throw std::runtime_error(fault);
    }

    /// Goes through a tree, its branches and its leaves as ROOT would, by their streamer infos, and builds nothing.
    class RecordWalk {
    public:
      RecordWalk(Bytes record, std::size_t keySize) : start_(record.data()), keySize_(keySize) {}

      void tree(StreamedBytes bytes, std::string const& className) {
        constexpr std::uint64_t tagOfTree = 1;
        objects_[tagOfTree] = &*classNames_.insert(className).first;
        object(bytes, className);
      }

    private:
      using Info = TVirtualStreamerInfo;

      /// Any other, such as a user's own, may have a streamer that follows no rule.
      static bool isWalked(std::string_view name) {
        constexpr std::string_view names[] = {"TTree",      "TBranch", "TBranchElement", "TBranchObject",
                                              "TBranchRef", "TNamed",  "TAttLine",       "TAttMarker",
                                              "TAttFill",   "TList",   "TFriendElement", "TTreeIndex"};
        return name.starts_with("TLeaf") || name.starts_with("TNtuple") || std::ranges::count(names, name) != 0;
      }

      /// 0 unless it is a number of a fixed size.
      static std::size_t sizeOfType(int type) {
        switch (type) {
          case Info::kChar:
          case Info::kUChar:
          case Info::kBool:
            return 1;
          case Info::kShort:
          case Info::kUShort:
            return 2;
          case Info::kInt:
          case Info::kUInt:
          case Info::kCounter:
          case Info::kFloat:
            return 4;
          case Info::kLong:
          case Info::kULong:
          case Info::kLong64:
          case Info::kULong64:
          case Info::kDouble:
            return 8;
          default:
            return 0;
        }
      }

      static void text(StreamedBytes& bytes) {
        auto const size = bytes.take(1);
        bytes.skip(size == 255 ? bytes.take(4) : size);
      }

      static void baseObject(StreamedBytes& bytes) {
        requireOfRecord(bytes.take(2) == 1, "an object has an unknown version");
        bytes.skip(4);
        if ((bytes.take(4) & TObject::kIsReferenced) != 0)
          bytes.skip(2);
      }

      /// `member` is the name under which its owner holds it.
      void object(StreamedBytes& outer, std::string_view className, std::string_view member = {}) {
        if (className == "TObject")
          return baseObject(outer);
        if (className == "TArrayD" || className == "TArrayI") {
          outer.skip(outer.take(4) * (className == "TArrayD" ? sizeof(Double_t) : sizeof(Int_t)));
          return;
        }
        constexpr unsigned deepest = 1000;
        requireOfRecord(++depth_ < deepest, "its objects are nested too deeply");
        StreamedBytes bytes{outer.skip(outer.takeSize())};
        auto const version = static_cast<int>(bytes.take(2));
        if (className == "TObjArray")
          array(bytes, version, member);
        else if (className == "TList")
          list(bytes, version);
        else if (className == "TTreeIndex")
          index(bytes, version);
        else if (!isWalked(className) || !members(bytes, infoOf(className, version)))
          bytes.left = {};
        requireOfRecord(bytes.left.empty(), "an object is not as long as it says");
        --depth_;
      }

      void array(StreamedBytes& bytes, int version, std::string_view member) {
        requireOfRecord(version == TObjArray::Class_Version(), "a list has an unknown version");
        baseObject(bytes);
        text(bytes);
        auto count = bytes.take(4);
        requireOfRecord(bytes.take(4) == 0, "a list does not start at 0");
        char const* const base = member == "fBranches" ? "TBranch" : member == "fLeaves" ? "TLeaf" : "TBasket";
        while (count-- != 0)
          requireOfRecord(pointer(bytes, base) || member == "fBaskets", "a branch or leaf is missing");
      }

      void list(StreamedBytes& bytes, int version) {
        requireOfRecord(version == TList::Class_Version(), "a list has an unknown version");
        baseObject(bytes);
        text(bytes);
        for (auto count = bytes.take(4); count != 0; --count) {
          pointer(bytes, "TObject");
          text(bytes);
        }
      }

      static void index(StreamedBytes& bytes, int version) {
        bytes.skip(bytes.takeSize());
        text(bytes);
        text(bytes);
        auto const entries = bytes.take(sizeof(Long64_t));
        for (int arrays = version > 1 ? 3 : 2; arrays != 0; --arrays)
          bytes.skip(std::min<std::uint64_t>(entries, INT32_MAX) * sizeof(Long64_t));
      }

      /// False if it has stopped at a member whose size it cannot tell.
      bool members(StreamedBytes& bytes, Info const& info) {
        std::vector<std::pair<std::string_view, std::uint64_t>> numbers;
        auto const numberCalled = [&](std::string_view name) {
          auto const found = std::ranges::find(numbers, name, [](auto const& each) { return each.first; });
          return found == numbers.end() ? 0 : found->second;
        };
        for (auto* const each : *info.GetElements()) {
          auto& element = *static_cast<TStreamerElement*>(each);
          int const type = element.GetType();
          std::string_view className = element.GetTypeName();
          if (element.IsBase()) {
            object(bytes, element.GetName());
          } else if (auto const size = sizeOfType(type)) {
            numbers.emplace_back(element.GetName(), bytes.take(size));
          } else if (auto const itemSize = sizeOfType(type - Info::kOffsetP)) {
            auto const count = numberCalled(static_cast<TStreamerBasicPointer&>(element).GetCountName());
            bool const isPresent = bytes.take(1) != 0;
            requireOfRecord(isPresent || count == 0, "an array is missing");
            bytes.skip(count * itemSize);
          } else if (type == Info::kTString) {
            text(bytes);
          } else if (type == Info::kObject || type == Info::kAny) {
            object(bytes, className, element.GetName());
          } else if (type == Info::kObjectP || type == Info::kAnyP) {
            pointer(bytes, std::string(className.substr(0, className.find('*'))).c_str());
          } else {
            return false;
          }
        }
        requireOfRecord(numberCalled("fWriteBasket") <= numberCalled("fMaxBaskets"), "a branch has too many baskets");
        return true;
      }

      /// Null, a reference to an earlier object, or a class and an object of it. False if it is null.
      bool pointer(StreamedBytes& outer, char const* base) {
        auto const objectTag = tagAt(outer);
        auto const word = outer.take(4);
        if (word == 0)
          return false;
        if ((word & StreamedBytes::sizeFlag) == 0) {
          auto const earlier = objects_.find(word);
          requireOfRecord(earlier != objects_.end() ? inherits(*earlier->second, base) : wasPassed(word),
                          "a reference leads nowhere");
          return true;
        }
        StreamedBytes bytes{outer.skip(word & ~StreamedBytes::sizeFlag)};
        auto const* const className = classOf(bytes);
        if (!className || (!isWalked(*className) && *className != "TBasket"))
          passed_.emplace_back(objectTag, tagAt(outer));
        if (!className)
          return true;
        requireOfRecord(inherits(*className, base), "an object is of the wrong class");
        objects_[objectTag] = className;
        if (!isWalked(*className))
          return true;
        object(bytes, *className);
        requireOfRecord(bytes.left.empty(), "an object is not as long as it says");
        return true;
      }

      /// Null for one that may have been named within an object that was passed over.
      std::string const* classOf(StreamedBytes& bytes) {
        constexpr std::uint64_t newClass = 0xffff'ffff, classFlag = 0x8000'0000;
        auto const ownTag = tagAt(bytes);
        auto const tag = bytes.take(4);
        if (tag != newClass) {
          auto const known = classes_.find(tag ^ classFlag);
          requireOfRecord(known != classes_.end() || wasPassed(tag ^ classFlag), "an object has no class");
          return known != classes_.end() ? known->second : nullptr;
        }
        std::string name;
        while (auto const letter = bytes.take(1))
          name += static_cast<char>(letter);
        return classes_[ownTag] = &*classNames_.insert(name).first;
      }

      bool wasPassed(std::uint64_t tag) const {
        return std::ranges::any_of(passed_, [tag](auto const& span) { return span.first <= tag && tag < span.second; });
      }

      /// By which later references mean what starts here.
      std::uint64_t tagAt(StreamedBytes const& bytes) const { return bytes.left.data() - start_ + keySize_ + 2; }

      static TClass* compiledClass(std::string const& name) {
        auto const dictionary = TClassTable::GetDict(name.c_str());
        auto* const type = dictionary ? dictionary() : nullptr;
        // ROOT also finds a class by a name with stray characters after it.
        return type && name == type->GetName() ? type : nullptr;
      }

      bool inherits(std::string const& className, std::string_view base) {
        // Of the rest, such as an index, a library that is not loaded may have the class.
        if (!base.starts_with("TBranch") && base != "TLeaf" && base != "TBasket" && base != "TList")
          return true;
        auto const [known, isNew] = inheritance_.try_emplace({&className, std::string(base)});
        if (isNew) {
          auto const* const type = compiledClass(className);
          known->second = type && type->InheritsFrom(std::string(base).c_str());
        }
        return known->second;
      }

      Info const& infoOf(std::string_view className, int version) {
        auto const [known, isNew] = infos_.try_emplace({std::string(className), version});
        if (auto const* const type = isNew ? compiledClass(known->first.first) : nullptr) {
          auto const& infos = *type->GetStreamerInfos();
          if (version == type->GetClassVersion() || (version > 0 && version <= infos.GetLast() && infos.At(version)))
            known->second = type->GetStreamerInfo(version);
        }
        requireOfRecord(known->second != nullptr, "an object has an unknown version");
        return *known->second;
      }

      std::byte const* start_;
      std::size_t keySize_;
      unsigned depth_ = 0;
      /// The first and last tag of each object that was not walked.
      std::vector<std::pair<std::uint64_t, std::uint64_t>> passed_;
      std::set<std::string> classNames_;
      /// By tag.
      std::unordered_map<std::uint64_t, std::string const*> classes_, objects_;
      std::map<std::pair<std::string const*, std::string>, bool> inheritance_;
      std::map<std::pair<std::string, int>, Info const*> infos_;
    };

    /// The file has each key twice: in its directory, and before the record. Returns what follows the latter.
    std::string algorithmAfter(RootFile& file, TKey const& key) {
      constexpr int algorithmSize = 2, fixedPartOfKey = 16;
      requireOfRecord(key.GetKeylen() >= fixedPartOfKey, "its key is too short");
      StreamedBytes bytes{file.read(key.GetSeekKey(), key.GetKeylen() + algorithmSize)};
      auto const takeIs = [&](std::size_t size, int value) { return bytes.take(size) == std::uint64_t(value); };
      bool const sizeAgrees = takeIs(4, key.GetNbytes());
      bytes.skip(2);
      bool const lengthAgrees = takeIs(4, key.GetObjlen());
      bytes.skip(4);
      requireOfRecord(sizeAgrees && lengthAgrees && takeIs(2, key.GetKeylen()), "its two keys differ");
      return {reinterpret_cast<char const*>(bytes.left.last(algorithmSize).data()), algorithmSize};
    }
  }  // namespace

  bool checkTreeRecord(RootFile& file, TKey const& key) {
    // Earlier versions streamed trees by hand. Large files add a million to the number.
    constexpr int oldestWalked = 52000, largeFile = 1'000'000;
    auto const algorithm = algorithmAfter(file, key);
    std::size_t const stored = key.GetNbytes() - key.GetKeylen(), whole = key.GetObjlen();
    if (stored < whole && (algorithm == "ZL" || algorithm == "XZ" || algorithm == "L4"))
      return true;
    if (file.get().GetVersion() % largeFile < oldestWalked)
      return false;
    std::vector<std::byte> record(whole);
    decompress(file.read(key.GetSeekKey() + key.GetKeylen(), std::min(stored, whole)), record);
    RecordWalk(record, key.GetKeylen()).tree({record}, key.GetClassName());
    return false;
  }

}  // namespace septum::internal
