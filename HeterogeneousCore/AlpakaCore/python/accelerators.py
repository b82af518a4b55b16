"""All of Septum's accelerators. Jobs load this as Configuration.StandardSequences.Accelerators_cff."""

from HeterogeneousCore.AlpakaCore.ProcessAcceleratorAlpaka_cfi import ProcessAcceleratorAlpaka
from HeterogeneousCore.ROCmCore.ProcessAcceleratorROCm_cfi import ProcessAcceleratorROCm

__all__ = ["ProcessAcceleratorAlpaka", "ProcessAcceleratorROCm"]
