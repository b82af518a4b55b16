"""The job of clusters_cfg.py, with portable (alpaka) modules. It takes the same options, and has no batches.

./septum run config/alpaka_clusters_cfg.py accelerator=cpu
"""

import runpy
from pathlib import Path

from HeterogeneousTest.AlpakaClusters.chain import use_portable_modules

process = runpy.run_path(str(Path(__file__).with_name("clusters_cfg.py")))["process"]
use_portable_modules(process)
