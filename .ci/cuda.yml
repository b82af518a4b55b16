# For a machine that has no CUDA toolkit.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-version >=13.0,<13.1
  - cuda-nvcc-impl
  - cuda-cuobjdump
