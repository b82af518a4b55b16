"""The process of a test that runs one module with `edm::test::TestProcessor`."""

from __future__ import annotations

import FWCore.ParameterSet.Config as cms

__all__ = ["TestProcess", "cms"]


class TestProcess(cms.Process):
    def __init__(self, name: str = "TEST", *modifiers: cms.Modifier) -> None:
        super().__init__(name, *modifiers)
        self.source = cms.Source("TestSource")
        self.MessageLogger.cerr.FwkReport.limit = 0

    def moduleToTest(
        self, module: cms.EDProducer | cms.EDFilter | cms.EDAnalyzer, task: cms.Task | None = None
    ) -> None:
        """The modules of `task` run when the tested one consumes their products."""
        self.testPath = cms.Path(module, task or cms.Task())
        self.testReader = cms.EDAnalyzer("TestReader", module=cms.string(module.label_()))
        self.testEndPath = cms.EndPath(self.testReader)
