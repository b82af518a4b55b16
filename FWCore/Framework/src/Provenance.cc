#include "FWCore/Framework/interface/Provenance.h"

#include <cctype>
#include <ostream>
#include <string_view>

#include "FWCore/Framework/interface/detail/FriendlyName.h"
#include "FWCore/Utilities/interface/Names.h"

namespace edm {

  namespace {
    std::string shortened(std::string const& word) {
      if (word == "stdvector")
        return "s";
      if (word == "stdstring")
        return "String";
      if (word == "unsignedlonglong" || word == "longlong")
        return word[0] == 'u' ? "ull" : "ll";
      if (word.starts_with("unsigned"))
        return "u" + word.substr(std::string_view("unsigned").size());
      return word;
    }

    /// Reads one type from the front of `text`. A template's arguments come before its own name.
    std::string readFriendlyName(std::string_view& text) {
      std::string word, arguments;
      while (!text.empty() && text.front() != ',' && text.front() != '>') {
        unsigned char const letter = text.front();
        text.remove_prefix(1);
        if (std::isalnum(letter))
          word += static_cast<char>(letter);
        for (bool more = letter == '<'; more && !text.empty();) {
          arguments += readFriendlyName(text);
          more = text.starts_with(',');
          text.remove_prefix(text.empty() ? 0 : 1);
        }
      }
      return arguments + shortened(word);
    }
  }  // namespace

  std::ostream& operator<<(std::ostream& out, ProductID const& id) {
    return out << id.processIndex() << ':' << id.productIndex();
  }

  std::string TypeID::className() const { return septum::internal::typeName(*type_); }

  std::string TypeID::friendlyClassName() const { return septum::internal::friendlyName(className()); }

  std::string ProductDescription::branchName() const {
    return friendlyClassName() + '_' + moduleLabel() + '_' + productInstanceName() + '_' + processName() + '.';
  }

}  // namespace edm

std::string septum::internal::friendlyName(std::string_view typeName) { return edm::readFriendlyName(typeName); }
