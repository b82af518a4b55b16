name: septum
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.12,<3.13
  - gxx >=14,<15
  - scons >=4.4,<5
  - ccache >=4.7,<5
  - pybind11 >=2.10,<4
  - tbb-devel >=2021.8
  - libboost-devel >=1.81,<2
  - fmt >=9.1
  - nlohmann_json >=3.11,<4
  - clhep >=2.4,<3
  - root_base >=6.38,<6.39 # the RNTuple reader and writer use classes of ROOT::Internal
  - libdeflate >=1.19,<2
  - pyarrow >=17
  - numpy >=1.26
  - uproot >=5.5,<6
  - catch2 >=3.4,<4
  - pytest >=7
  - hypothesis >=6,<7
  - distributed >=2024.8
  - dask-jobqueue >=0.9,<1
  - cryptography >=42
  - graphviz >=9
  - matplotlib-base >=3.8,<4
  - pip >=23
