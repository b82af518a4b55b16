"""Adds two vectors on the device in four ways, each through one more library, and checks every sum on the host.

./septum run config/addition_cfg.py events=100 size=4096 threads=8 accelerator=cpu
"""

import FWCore.ParameterSet.Config as cms
from FWCore.ParameterSet.VarParsing import VarParsing

LAYERS = ["Device", "Kernel", "Wrapper", "Opaque"]

options = VarParsing()
single, many = VarParsing.multiplicity.singleton, VarParsing.multiplicity.list
options.register("events", 3, single, VarParsing.varType.int, "number of events")
options.register("size", 1024 * 1024, single, VarParsing.varType.int, "length of the vectors")
options.register("threads", 1, single, VarParsing.varType.int, "number of threads; 0 for all cores")
options.register("accelerator", "*", single, VarParsing.varType.string, "gpu-amd, gpu-nvidia, cpu, or a pattern")
options.register("layers", [], many, VarParsing.varType.string, f"the plugins, in order; default {','.join(LAYERS)}")
options.parseArguments()

for name in ("events", "size", "threads"):
    if getattr(options, name) < 0:
        raise ValueError(f"{name}={getattr(options, name)}: it cannot be negative")

process = cms.Process("Addition")
process.load("HeterogeneousCore.ROCmCore.ProcessAcceleratorROCm_cfi")
process.options.accelerators = [options.accelerator]
process.options.numberOfThreads = options.threads
process.source = cms.Source("EmptySource")
process.maxEvents.input = options.events

process.path = cms.Path()
for layer in dict.fromkeys(options.layers or LAYERS):
    if layer not in LAYERS:
        raise ValueError(f"layers={layer}: the layers are {', '.join(LAYERS)}")
    module = cms.EDAnalyzer(f"ROCmTest{layer}AdditionModule", size=cms.uint32(options.size))
    setattr(process, f"rocmTest{layer}AdditionModule", module)
    process.path += module
