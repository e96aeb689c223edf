"""scikit-learn estimators that give R's answers. They need ``pip install "rport[sklearn]"``.

Labels count from 0, ``random_state=s`` is R's ``set.seed(s)``, and `result_` is R's result.
"""

from rport.sklearn.hclust import HClust
from rport.sklearn.kmeans import KMeans
from rport.sklearn.pam import PAM
from rport.sklearn.pca import PCA
from rport.sklearn.scaler import Scaler

__all__ = ["PAM", "PCA", "HClust", "KMeans", "Scaler"]
