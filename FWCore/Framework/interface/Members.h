#pragma once

#include "FWCore/Framework/interface/detail/TypeStructure.h"

/// Lets files store a struct or class. Write it inside, with the members to store; inherited and private ones too:
///
///     struct Hit {
///       float x, y;
///       std::vector<int> channels;
///       SEPTUM_MEMBERS(x, y, channels);
///     };
///
/// The type needs a default constructor, which gives the members that are not listed their values.
#define SEPTUM_MEMBERS(...) SEPTUM_DETAIL_MEMBERS(#__VA_ARGS__, __VA_ARGS__)
