#include "FWCore/Application/bin/JsonFile.h"

#include <cerrno>
#include <filesystem>
#include <system_error>

namespace septum::internal {

  std::string toText(Json const& value, int indentation) {
    return value.dump(indentation, ' ', false, Json::error_handler_t::replace);
  }

  JsonFile::JsonFile(std::string const& name)
      : staged_(name), path_(std::filesystem::current_path() / withoutFileScheme(name)) {
    refuseToReplaceOtherFile();
  }

  std::ostream& JsonFile::stream() {
    if (!stream_.is_open())
      stream_.open(staged_.temporaryPath());
    if (!stream_.is_open())
      throw staged_.error(edm::errors::FileOpenError, std::generic_category().message(errno));
    return stream_;
  }

  void JsonFile::commit() {
    stream_.close();
    if (!stream_)
      throw staged_.error(edm::errors::FileWriteError, std::generic_category().message(errno));
    refuseToReplaceOtherFile();
    staged_.commit();
  }

  void JsonFile::refuseToReplaceOtherFile() const {
    if (char first = 0; !path_.ends_with(".json") && std::ifstream(path_).get(first) && first != '{')
      throw staged_.error(edm::errors::FileOpenError, "it exists, and is not JSON. Choose another name.");
  }

}  // namespace septum::internal
