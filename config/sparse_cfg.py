"""Runs csrmv, ellmv, coo2csr and csrsort on the device, on a new matrix in each event, and checks them on the host.

./septum run config/sparse_cfg.py events=10 rows=2000 columns=500 entries=30000 skew=0.5 threads=4
"""

import FWCore.ParameterSet.Config as cms
from FWCore.ParameterSet.VarParsing import VarParsing
from HeterogeneousTest.ROCmSparse.roCmTestSparseModule_cfi import roCmTestSparseModule

options = VarParsing()
single, kind = VarParsing.multiplicity.singleton, VarParsing.varType
options.register("events", 3, single, kind.int, "number of events")
options.register("threads", 1, single, kind.int, "number of threads; 0 for all cores")
for size in ("rows", "columns", "entries"):
    options.register(size, getattr(roCmTestSparseModule, size).value(), single, kind.int, f"the matrix's {size}")
options.register("skew", roCmTestSparseModule.skew.value(), single, kind.float, "0 for even rows; 1 for very uneven")
options.parseArguments()
if options.events < 0:
    raise ValueError(f"events={options.events}: it cannot be negative")

process = cms.Process("Sparse")
process.load("HeterogeneousCore.ROCmCore.ProcessAcceleratorROCm_cfi")
process.source = cms.Source("EmptySource")
process.maxEvents.input = options.events
process.options.numberOfThreads = options.threads

process.sparse = roCmTestSparseModule.clone(
    rows=options.rows, columns=options.columns, entries=options.entries, skew=options.skew
)
process.path = cms.Path(process.sparse)
