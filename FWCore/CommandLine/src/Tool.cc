#include "FWCore/CommandLine/interface/Tool.h"

#include <boost/program_options/parsers.hpp>
#include <boost/program_options/variables_map.hpp>
#include <filesystem>
#include <iostream>

#include "FWCore/Utilities/interface/Exception.h"

namespace septum::internal {

  int runTool(int argc,
              char** argv,
              char const* usage,
              po::options_description options,
              std::function<void(std::vector<std::string> const&)> const& tool) {
    std::string const prefix = std::filesystem::path(argv[0]).filename().string() + ": ";
    options.add_options()("help,h", "print this text");
    try {
      auto const parsed = po::command_line_parser(argc, argv).options(options).run();
      po::variables_map given;
      po::store(parsed, given);
      if (given.count("help") > 0) {
        std::cout << usage << '\n' << options;
      } else {
        po::notify(given);
        tool(po::collect_unrecognized(parsed.options, po::include_positional));
      }
      if (!std::cout.flush())
        throw std::runtime_error("the output could not be written");
      return 0;
    } catch (po::error const& error) {
      std::cerr << prefix << error.what() << '\n' << usage << '\n' << options;
    } catch (cms::Exception const& error) {
      std::cerr << prefix << error.message() << '\n';
      for (auto const& line : error.context())
        std::cerr << "  " << line << '\n';
    } catch (std::exception const& error) {
      std::cerr << prefix << error.what() << '\n';
    }
    return 1;
  }

}  // namespace septum::internal
