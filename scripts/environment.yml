# The R that made fixtures/, and that the live tests run against.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - r-base=4.5.3
  - r-bit64=4.8.6
  - r-broom=1.0.13
  - r-cluster=2.1.8.3
  - r-clvalid=0.7
  - r-dendextend=1.19.1
  - r-factoextra=2.0.0
  - r-factominer=2.13
  - r-fastcluster=1.3.0
  - r-fpc=2.2_14
  - r-ggdendro=0.2.0
  - r-ggfortify=0.4.19
  - r-ggplot2=4.0.3
  - r-gplots=3.3.0
  - r-haven=2.5.5
  - r-hms=1.1.4
  - r-islr=1.4
  - r-knitr=1.52
  - r-mass=7.3_66
  - r-matrix=1.7_5
  - r-mclust=6.1.3
  - r-pheatmap=1.0.13
  - r-rcolorbrewer=1.1_3
  - r-tibble=3.3.1
  - r-vegan=2.7_5
  - rpy2=3.6.8
  # The signs of principal components come from this LAPACK.
  - libblas=3.11.0=*openblas
  - libopenblas=0.3.34
