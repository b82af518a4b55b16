// Makes the ROOT files of `septum bench -f adl`, and runs its queries in compiled RDataFrame.

#include <TROOT.h>

#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include "HeterogeneousTest/Adl/test/Peer.h"

int main(int argc, char** argv) try {
  std::vector<std::string> const words(argv + 1, argv + argc);
  if (words.size() == 3 && (words[0] == "TTree" || words[0] == "RNTuple")) {
    (words[0] == "TTree" ? adlpeer::copyToTree : adlpeer::copyToNTuple)(words[1], words[2]);
  } else if (words.size() == 4 && words[0].find_first_not_of("12345678") == std::string::npos) {
    if (auto const threads = std::stoul(words[3]); threads > 1)
      ROOT::EnableImplicitMT(threads);
    adlpeer::runQueries(words[0], words[1], words[2]);
  } else {
    std::fputs(
        "Usage: septumAdlPeer TTree|RNTuple INPUT OUTPUT\n"
        "       septumAdlPeer QUERIES INPUT OUTPUT THREADS    (QUERIES: digits, such as 16)\n",
        stderr);
    return 2;
  }
  return 0;
} catch (std::exception const& error) {
  std::fprintf(stderr, "septumAdlPeer: %s\n", error.what());
  return 1;
}
