# What only `make package` and `make test-package` need. `make` creates it in .cache/package-env.
name: sakia-package
channels:
  - conda-forge
  - nodefaults
dependencies:
  - patchelf=0.19
  - bubblewrap=0.11
