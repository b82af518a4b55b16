# The checkers are kept out of environment.yml, which users wait for. Their verdicts change with their versions.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.12,<3.13
  - clang-tools >=22.1,<22.2
  - clang-22  # for the built-in headers, without which clang-tidy parses nothing
  - ruff >=0.16,<0.17
  - mypy >=1.20,<1.21
