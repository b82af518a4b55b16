#include <cctype>

#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    std::string shortened(std::string const& word) {
      if (!word.empty() && std::isdigit(static_cast<unsigned char>(word[0])))  // a template's argument, as in 128ul
        return word.substr(0, word.find_last_not_of("ul") + 1);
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

  std::string friendlyName(std::string_view typeName) { return readFriendlyName(typeName); }

}  // namespace septum::internal
