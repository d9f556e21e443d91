# From a checkout:  conda env create -f environment.yml && conda activate mdalab
name: mdalab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - pip
  # mdalab itself, and the libraries that pyproject.toml lists
  - pip:
      - .
