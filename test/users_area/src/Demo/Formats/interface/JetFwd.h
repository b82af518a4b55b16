#ifndef Demo_Formats_JetFwd_h
#define Demo_Formats_JetFwd_h

#include "DataFormats/Common/interface/Association.h"
#include "DataFormats/Common/interface/Ptr.h"
#include "DataFormats/Common/interface/Ref.h"
#include "DataFormats/Common/interface/RefProd.h"
#include "DataFormats/Common/interface/RefVector.h"

namespace demo {
  class Particle;
  class Jet;
  typedef std::vector<Particle> ParticleCollection;
  typedef edm::Ref<ParticleCollection> ParticleRef;
  typedef edm::RefVector<ParticleCollection> ParticleRefVector;
  typedef std::vector<Jet> JetCollection;
  typedef edm::Ref<JetCollection> JetRef;
  typedef edm::RefProd<JetCollection> JetRefProd;
  typedef edm::Association<JetCollection> JetMatch;
}  // namespace demo

#endif
