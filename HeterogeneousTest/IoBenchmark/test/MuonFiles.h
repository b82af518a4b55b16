#pragma once

#include <cstdint>
#include <string>

/// Writes seeded events with nMuon and Muon_{pt,eta,phi,mass,charge}, and `others` more columns, to a TTree or an
/// RNTuple with ROOT's default compression.
void writeMuons(std::string const& path, bool isTree, std::uint64_t events, unsigned others);
