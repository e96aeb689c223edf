# The R that made fixtures/, and that the live tests run against.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - r-base=4.5.3
  - r-cluster=2.1.8.3
  - r-dendextend=1.19.1
  - r-factoextra=2.0.0
  - r-fastcluster=1.3.0
  - r-ggplot2=4.0.3
  - r-islr=1.4
  - r-pheatmap=1.0.13
  - rpy2=3.6.8
  # The signs of principal components come from this LAPACK.
  - libblas=3.11.0=*openblas
  - libopenblas=0.3.34
