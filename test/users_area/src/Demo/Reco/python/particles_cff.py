from Demo.Reco.countFilter_cfi import countFilter

import FWCore.ParameterSet.Config as cms

scale = cms.ESSource("ScaleSource", file=cms.FileInPath("Demo/Reco/data/scale.txt"))
particles = cms.EDProducer("ParticleProducer")
twoParticles = countFilter.clone(selection={"most": 2})
particleTask = cms.Task(particles)
particleSequence = cms.Sequence(twoParticles, particleTask)
