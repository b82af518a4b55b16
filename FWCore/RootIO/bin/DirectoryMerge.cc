#include "FWCore/RootIO/bin/DirectoryMerge.h"

#include <TKey.h>

#include "FWCore/RootIO/bin/Refusal.h"
#include "FWCore/RootIO/src/RescaledHistograms.h"
#include "FWCore/RootIO/src/RootSession.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal::merging {

  namespace {
    /// A name's earlier cycles are its backups.
    std::vector<TKey*> latestKeys(TDirectory& directory) {
      std::vector<TKey*> keys;
      std::map<std::string, std::size_t> positions;
      for (auto* key : TRangeDynCast<TKey>(directory.GetListOfKeys()))
        if (auto const [found, isNew] = positions.try_emplace(key->GetName(), keys.size()); isNew)
          keys.push_back(key);
        else if (key->GetCycle() > keys[found->second]->GetCycle())
          keys[found->second] = key;
      // ROOT writes a TProcessID by itself, for the references that need it.
      std::erase_if(keys, [](TKey const* key) {
        return std::string_view(key->GetClassName()) == "TProcessID" ||
               std::string_view(key->GetName()) == RescaledHistograms::listName;
      });
      return keys;
    }

    bool holds(TKey const& key, TClass const* base) {
      TClass const* const type = TClass::GetClass(key.GetClassName());
      return type && type->InheritsFrom(base);
    }

    std::string classOf(TKey const& key) { return holds(key, TDirectory::Class()) ? "TDirectory" : key.GetClassName(); }

    TDirectory& openDirectory(TKey& key) {
      auto* const directory = key.ReadObject<TDirectory>();
      if (!directory)
        throw Refusal("it cannot be read");
      return *directory;
    }
  }  // namespace

  void DirectoryMerge::attempt(Entry& entry, std::function<void()> const& step) {
    if (entry.isRefused)
      return;
    RootMessages const messages;
    try {
      step();
      if (messages.hasError())
        throw Refusal("reading, merging or writing it has failed");
    } catch (std::exception const& failure) {
      entry.isRefused = true;
      std::string const place = state_.input.empty() ? "" : " in '" + state_.input + "'";
      state_.refusals.push_back("'" + prefix_ + entry.name + "'" + place + ": " + messages.explain(failure.what()) +
                                '.');
    }
  }

  void DirectoryMerge::add(TDirectory& part) {
    for (TKey* key : latestKeys(part)) {
      Entry*& entry = byName_[key->GetName()];
      if (!entry)
        entry = &entries_.emplace_back(Entry{key->GetName(), classOf(*key)});
      attempt(*entry, [&] { add(*entry, *key); });
    }
  }

  void DirectoryMerge::add(Entry& entry, TKey& key) {
    if (classOf(key) != entry.className)
      throw Refusal("it is a " + classOf(key) + ", and before that a " + entry.className);
    std::string const path = prefix_ + entry.name;
    if (holds(key, TDirectory::Class())) {
      if (!entry.directory) {
        TDirectory* const made = target_.mkdir(key.GetName(), key.GetTitle());
        if (!made)
          throw Refusal("it cannot be written");
        entry.directory = std::make_unique<DirectoryMerge>(*made, path + '/', state_);
      }
      entry.directory->add(openDirectory(key));
    } else if (holds(key, TTree::Class())) {
      state_.hasTrees = true;
      (entry.tree ? *entry.tree : entry.tree.emplace(target_, path, state_.choices)).survey(key);
    } else if (entry.className == "ROOT::RNTuple") {
      (entry.ntuple ? *entry.ntuple : entry.ntuple.emplace()).add(key);
    } else if (entry.object) {
      entry.object->add(StoredObject(key));
    } else {
      entry.object.emplace(StoredObject(key), path, state_.choices);
    }
  }

  void DirectoryMerge::appendTrees(TDirectory& part) {
    for (TKey* key : latestKeys(part)) {
      Entry& entry = *byName_.at(key->GetName());
      attempt(entry, [&] {
        if (entry.directory)
          entry.directory->appendTrees(openDirectory(*key));
        else if (entry.tree)
          entry.tree->append(*key);
      });
    }
  }

  void DirectoryMerge::write() {
    for (Entry& entry : entries_)
      attempt(entry, [&] { write(entry); });
  }

  void DirectoryMerge::write(Entry& entry) {
    if (entry.directory) {
      entry.directory->write();
    } else if (entry.tree) {
      entry.tree->write(entry.name);
      if (auto const& filled = entry.tree->filled(); !filled.empty())
        state_.notes.push_back("these branches of '" + prefix_ + entry.name +
                               "' have fillers where a part lacks them: " + join({filled.begin(), filled.end()}));
    } else if (entry.ntuple) {
      entry.ntuple->write(target_, entry.name);
    } else if (entry.object) {
      if (std::string const path = prefix_ + entry.name; state_.rescaled.contains(path) && entry.object->isUndecided())
        throw Refusal(
            "each shard has scaled or divided it in endJob. If that goes by the events, as normalising does, "
            "do it after merging. If it is by a constant, give --add '" +
            path + "'");
      StoredObject const& merged = entry.object->finish();
      // Only the first gives the key the object's title.
      auto const* const titled = merged.as<TObject>();
      if ((titled ? target_.WriteTObject(titled, entry.name.c_str())
                  : target_.WriteObjectAny(merged.address(), &merged.type(), entry.name.c_str())) <= 0)
        throw Refusal("it cannot be written");
    }
  }

  void DirectoryMerge::check(TDirectory& written) {
    for (Entry& entry : entries_)
      attempt(entry, [&] {
        TKey* const key = written.GetKey(entry.name.c_str());
        if (!key)
          throw Refusal("it would be lost");
        if (entry.directory)
          entry.directory->check(openDirectory(*key));
        else if (entry.tree)
          entry.tree->check(*key);
        else if (entry.ntuple)
          entry.ntuple->check(*key);
        else if (entry.object)
          entry.object->check(StoredObject(*key));
      });
  }

}  // namespace septum::internal::merging
