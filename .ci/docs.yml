# What builds the manual's site. It is kept out of environment.yml, which users wait for.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.12,<3.13
  - mkdocs >=1.6,<1.7
  - mkdocs-material >=9.7,<9.8
  - mkdocstrings >=1.0,<1.1
  - mkdocstrings-python >=2.0,<2.1
  - doxygen >=1.18,<1.19
