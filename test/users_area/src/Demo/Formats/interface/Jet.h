#ifndef Demo_Formats_Jet_h
#define Demo_Formats_Jet_h

#include "DataFormats/Common/interface/CMS_CLASS_VERSION.h"
#include "Demo/Formats/interface/JetFwd.h"

namespace demo {
  class Particle {
  public:
    explicit Particle(double pt = 0) : pt_(pt) {}
    virtual ~Particle() {}
    virtual double pt() const { return pt_; }

    edm::Ptr<Particle> mother;
    JetRef jet;

    CMS_CLASS_VERSION(3)

  private:
    double pt_;
    Jet const* owner_ = nullptr;
  };

  class Jet : public Particle {
  public:
    double pt() const override;

    ParticleRefVector constituents;
  };
}  // namespace demo

#endif
