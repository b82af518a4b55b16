#pragma once

// All of `septum::analysis`, for host code and kernels alike.

#include "HeterogeneousCore/Analysis/interface/Algorithms.h"
#include "HeterogeneousCore/Analysis/interface/Angles.h"
#include "HeterogeneousCore/Analysis/interface/Combinations.h"
#include "HeterogeneousCore/Analysis/interface/FourVector.h"
#include "HeterogeneousCore/Analysis/interface/FourVectors.h"
#include "HeterogeneousCore/Analysis/interface/Ranges.h"
#include "HeterogeneousCore/Analysis/interface/Sort.h"
