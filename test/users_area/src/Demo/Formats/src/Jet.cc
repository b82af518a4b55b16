#include "Demo/Formats/interface/Jet.h"

double demo::Jet::pt() const {
  double sum = 0;
  for (ParticleRefVector::const_iterator it = constituents.begin(); it != constituents.end(); ++it)
    sum += (*it)->pt();
  return sum;
}
