"""The jobs of `septum bench -f framework`: chains of modules that each add 1. Arguments are name=value."""

import sys

import FWCore.ParameterSet.Config as cms

given = dict(argument.split("=") for argument in sys.argv[1:])
shape = given.pop("shape", "path")
number = {"modules": 10, "chains": 1, "rounds": 0, "events": 1, "threads": 1, "streams": 0, "lumi": 0}
number |= {name: int(value) for name, value in given.items()}

process = cms.Process("BENCH")
process.source = cms.Source("EmptySource", numberEventsInLuminosityBlock=cms.untracked.uint32(number["lumi"]))
process.maxEvents.input = number["events"]
process.options.numberOfThreads = number["threads"]
process.options.numberOfStreams = number["streams"]
process.MessageLogger.cerr.FwkReport.limit = 0


def add(label, module):
    setattr(process, label, module)
    return module


def link(source):
    if number["rounds"]:
        return cms.EDProducer("bench::AddOneSlowly", src=cms.InputTag(source), rounds=cms.uint32(number["rounds"]))
    return cms.EDProducer("bench::AddOneOnHeap" if shape == "heap" else "bench::AddOne", src=cms.InputTag(source))


# `modules` counts all of a chain: its start, its links, its check and any filter.
length = number["modules"] - (3 if shape == "filtered" else 2)
for chain in range(number["chains"]):
    producers = [add(f"c{chain}m0", cms.EDProducer("bench::BatchedStart" if shape == "batched" else "bench::Start"))]
    producers += [add(f"c{chain}m{index + 1}", link(f"c{chain}m{index}")) for index in range(length)]
    last = cms.InputTag(f"c{chain}m{length}")
    check = add(f"c{chain}check", cms.EDAnalyzer("bench::Check", src=last, added=cms.int32(length)))
    path = cms.Path(cms.Task(*producers)) if shape == "task" else cms.Path()
    if shape == "filtered":
        path += add(
            f"c{chain}filter", cms.EDFilter("ModuloEventIDFilter", modulo=cms.uint32(100), offset=cms.uint32(0))
        )
    for module in [check] if shape == "task" else [*producers, check]:
        path += module
    add(f"p{chain}", path)
