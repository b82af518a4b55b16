#include "FWCore/RootIO/bin/ObjectSum.h"

#include <TEfficiency.h>
#include <TFileMergeInfo.h>
#include <THStack.h>
#include <TList.h>
#include <TPRegexp.h>

#include "FWCore/RootIO/bin/Histograms.h"
#include "FWCore/RootIO/bin/Numbers.h"
#include "FWCore/RootIO/bin/Refusal.h"

namespace septum::internal::merging {

  namespace {
    /// ROOT's own Merge of these keeps the first value of any member that has no Merge.
    TSeqCollection* membersOf(StoredObject const& object) {
      auto const* const stack = object.as<THStack>();
      return stack ? stack->GetHists() : object.as<TSeqCollection>();
    }

    /// As std::list<double> or std::pair<int,float>, for which there is no NumberContainer.
    bool isTemplateOfNumbers(TClass const& type) {
      return TPRegexp("[<, ](char|short|int|long|float|double|U?Long64_t|Double32_t|Float16_t)[,>]")
          .MatchB(type.GetName());
    }

    std::string pathOfMember(std::string const& path, TObject const& member) { return path + '/' + member.GetName(); }

    template <class Step>
    void forMember(std::string const& path, Step const& step) try {
      step();
    } catch (Refusal const& refusal) {
      throw Refusal("as for its member '" + path + "', " + refusal.what());
    }
  }  // namespace

  ObjectSum::ObjectSum(StoredObject first, std::string path, Choices& choices)
      : sum_(std::move(first)),
        path_(std::move(path)),
        choices_(&choices),
        choice_(choices.of(path_)),
        method_(chooseMethod()) {
    if (method_ == Method::Same || method_ == Method::Numbers)
      firstBytes_ = sum_.bytes();
    if (method_ == Method::Members)
      addMembers(*membersOf(sum_));
    totals_.add(sum_);
  }

  ObjectSum::Method ObjectSum::chooseMethod() const {
    TClass& type = sum_.type();
    if (choice_ == Choice::Same)
      return Method::Same;
    if (isGridHistogram(type))
      return Method::Histogram;
    if (NumberContainer::find(type))
      return Method::Numbers;
    if (membersOf(sum_))
      return Method::Members;
    if (type.InheritsFrom("TEntryList") || type.InheritsFrom("TEventList"))
      throw Refusal("it lists entries by numbers that joining the trees changes. Store a flag in the tree instead");
    // That of a TMap would list a key once for each part, and a search would find the first.
    if (type.GetMerge() && sum_.as<TObject>() && !sum_.as<TCollection>())
      return Method::OwnMerge;
    if (choice_ == Choice::Add)
      throw Refusal("--add names it, but a " + std::string(type.GetName()) + " cannot be added");
    return Method::Same;
  }

  void ObjectSum::add(StoredObject const& part) {
    ++parts_;
    if (method_ != Method::Same)
      totals_.add(part);
    switch (method_) {
      case Method::Same:
        if (part.bytes() != firstBytes_)
          throw Refusal(choice_ == Choice::Same ? "--same names it, but it differs"
                                                : "it differs, and a " + std::string(part.type().GetName()) +
                                                      " cannot be merged. Keep such values in a histogram or a tree");
        return;
      case Method::Histogram:
        return addHistogram(*sum_.as<TH1>(), *part.as<TH1>());
      case Method::Numbers:
        differs_ = differs_ || part.bytes() != firstBytes_;
        return NumberContainer::find(sum_.type())->add(sum_.address(), part.address());
      case Method::Members:
        if (auto const* const members = membersOf(part))
          addMembers(*members);
        return;
      case Method::OwnMerge:
        return mergeByClass(part);
    }
  }

  void ObjectSum::addMembers(TCollection const& members) {
    bool const isFirst = members_.empty();
    if (!isFirst && !members.IsEmpty() && std::cmp_not_equal(members.GetEntries(), members_.size()))
      throw Refusal("the number of its members differs");
    for (std::size_t position = 0; TObject const* member : members) {
      std::string const path = pathOfMember(path_, *member);
      forMember(path, [&] {
        if (isFirst) {
          members_.emplace_back(StoredObject(*member), path, *choices_);
          return;
        }
        ObjectSum& sum = members_[position++];
        if (sum.path_ != path || &sum.sum_.type() != member->IsA())
          throw Refusal("another part has '" + sum.path_ + "', a " + sum.sum_.type().GetName() + ", in its place");
        sum.add(StoredObject(*member));
      });
    }
  }

  void ObjectSum::mergeByClass(StoredObject const& part) {
    requireSameAxes(*sum_.as<TObject>(), *part.as<TObject>());
    auto* const efficiency = sum_.as<TEfficiency>();
    double const weight = efficiency ? efficiency->GetWeight() : 0;
    TList others;
    others.Add(part.as<TObject>());
    TFileMergeInfo information(nullptr);
    if (sum_.type().GetMerge()(sum_.address(), &others, &information) < 0)
      throw Refusal("the Merge of " + std::string(sum_.type().GetName()) + " has failed");
    // Merge takes the parts for samples of their own, and lowers the weight with each.
    if (efficiency && weight == part.as<TEfficiency>()->GetWeight())
      efficiency->SetWeight(weight);
  }

  StoredObject const& ObjectSum::finish() {
    if (isUndecided() && method_ == Method::Numbers && !differs_) {
      bool isZero = true;
      NumberContainer::find(sum_.type())->forEach(sum_.address(), [&](double number) { isZero &= number == 0; });
      if (!isZero)
        throw Refusal("it is equal in all parts, so it may be a sum or a constant. Give --add '" + path_ +
                      "' or --same '" + path_ + "'");
    }
    if (isUndecided() && method_ == Method::Same && !sum_.type().IsLoaded())
      throw Refusal("its class " + std::string(sum_.type().GetName()) +
                    " has no dictionary here, so it may be a sum or a constant. Use the area that has one, or give "
                    "--same '" +
                    path_ + "'");
    if (isUndecided() && method_ == Method::Same && isTemplateOfNumbers(sum_.type()))
      throw Refusal(
          "it is equal in all parts, so it may be a sum or a constant. Keep a sum in a std::vector or a "
          "histogram; for a constant, give --same '" +
          path_ + "'");
    if (method_ == Method::Members) {
      TSeqCollection& members = *membersOf(sum_);
      members.Delete();
      for (ObjectSum& member : members_)
        forMember(member.path_, [&] { members.Add(member.finish().as<TObject>()->Clone()); });
    }
    return sum_;
  }

  void ObjectSum::check(StoredObject const& written) const {
    totals_.require(written);
    if (members_.empty())
      return;
    auto const* const members = membersOf(written);
    if (!members || std::cmp_not_equal(members->GetEntries(), members_.size()))
      throw Refusal("members would be lost");
    for (auto sum = members_.begin(); TObject const* member : *members) {
      forMember(sum->path_, [&] { sum->check(StoredObject(*member)); });
      ++sum;
    }
  }

}  // namespace septum::internal::merging
