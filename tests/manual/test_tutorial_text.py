"""The console output that the two tutorials show, reproduced at their width of 75.

The iris tutorial's blocks keep their spacing, but for the ends of lines. Those of the NCI60
tutorial have lost theirs, and are compared word by word within each line.
"""

import numpy as np
import pytest

import rport as r
from tests.paths import FIXTURES

CLUSTER = """
  [1] 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2
 [36] 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 3 3 3 1 1 1 3 1 1 1 1 1 1 1 1 3 1 1 1 1
 [71] 3 1 1 1 1 3 3 3 1 1 1 1 1 1 1 3 3 1 1 1 1 1 1 1 1 1 1 1 1 1 3 1 3 3 3
[106] 3 1 3 3 3 3 3 3 1 1 3 3 3 3 1 3 1 3 1 3 3 1 3 3 3 3 3 3 1 1 3 3 3 1 3
[141] 3 3 1 3 3 3 1 3 3 1
"""

STRUCTURE = """
List of 9
 $ cluster     : int [1:150] 2 2 2 2 2 2 2 2 2 2 ...
 $ centers     : num [1:3, 1:4] -0.0501 -1.0112 1.1322 -0.8804 0.8504 ...
  ..- attr(*, "dimnames")=List of 2
  .. ..$ : chr [1:3] "1" "2" "3"
  .. ..$ : chr [1:4] "Sepal.Length" "Sepal.Width" "Petal.Length" "Petal.Width"
 $ totss       : num 596
 $ withinss    : num [1:3] 44.1 47.4 47.5
 $ tot.withinss: num 139
 $ betweenss   : num 457
 $ size        : int [1:3] 53 50 47
 $ iter        : int 3
 $ ifault      : int 0
 - attr(*, "class")= chr "kmeans"
"""

FIT = """
K-means clustering with 3 clusters of sizes 53, 50, 47

Cluster means:
  Sepal.Length Sepal.Width Petal.Length Petal.Width
1  -0.05005221 -0.88042696    0.3465767   0.2805873
2  -1.01119138  0.85041372   -1.3006301  -1.2507035
3   1.13217737  0.08812645    0.9928284   1.0141287

Clustering vector:
  [1] 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2
 [36] 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 3 3 3 1 1 1 3 1 1 1 1 1 1 1 1 3 1 1 1 1
 [71] 3 1 1 1 1 3 3 3 1 1 1 1 1 1 1 3 3 1 1 1 1 1 1 1 1 1 1 1 1 1 3 1 3 3 3
[106] 3 1 3 3 3 3 3 3 1 1 3 3 3 3 1 3 1 3 1 3 3 1 3 3 3 3 3 3 1 1 3 3 3 1 3
[141] 3 3 1 3 3 3 1 3 3 1

Within cluster sum of squares by cluster:
[1] 44.08754 47.35062 47.45019
 (between_SS / total_SS =  76.7 %)

Available components:

[1] "cluster"      "centers"      "totss"        "withinss"
[5] "tot.withinss" "betweenss"    "size"         "iter"
[9] "ifault"
"""

SPECIES = """

y             1  2  3
  setosa      0 50  0
  versicolor 39  0 11
  virginica  14  0 36
"""

STATES = """
[1] "Alabama" "Alaska" "Arizona" "Arkansas"
[5] "California" "Colorado" "Connecticut" "Delaware"
[9] "Florida" "Georgia" "Hawaii" "Idaho"
[13] "Illinois" "Indiana" "Iowa" "Kansas"
[17] "Kentucky" "Louisiana" "Maine" "Maryland"
[21] "Massachusetts" "Michigan" "Minnesota" "Mississippi"
[25] "Missouri" "Montana" "Nebraska" "Nevada"
[29] "New Hampshire" "New Jersey" "New Mexico" "New York"
[33] "North Carolina" "North Dakota" "Ohio" "Oklahoma"
[37] "Oregon" "Pennsylvania" "Rhode Island" "South Carolina"
[41] "South Dakota" "Tennessee" "Texas" "Utah"
[45] "Vermont" "Virginia" "Washington" "West Virginia"
[49] "Wisconsin" "Wyoming"
"""

ARRESTS = """
Murder Assault UrbanPop Rape
Min. : 0.800 Min. : 45.0 Min. :32.00 Min. : 7.30
1st Qu.: 4.075 1st Qu.:109.0 1st Qu.:54.50 1st Qu.:15.07
Median : 7.250 Median :159.0 Median :66.00 Median :20.10
Mean : 7.788 Mean :170.8 Mean :65.54 Mean :21.23
3rd Qu.:11.250 3rd Qu.:249.0 3rd Qu.:77.75 3rd Qu.:26.18
Max. :17.400 Max. :337.0 Max. :91.00 Max. :46.00
"""

LOADINGS = """
PC1 PC2 PC3 PC4
Murder -0.5358995 0.4181809 -0.3412327 0.64922780
Assault -0.5831836 0.1879856 -0.2681484 -0.74340748
UrbanPop -0.2781909 -0.8728062 -0.3780158 0.13387773
Rape -0.5434321 -0.1673186 0.8177779 0.08902432
"""

SCORES = """
PC1 PC2 PC3 PC4
Alabama -0.9756604 1.1220012 -0.43980366 0.154696581
Alaska -1.9305379 1.0624269 2.01950027 -0.434175454
Arizona -1.7454429 -0.7384595 0.05423025 -0.826264240
Arkansas 0.1399989 1.1085423 0.11342217 -0.180973554
California -2.4986128 -1.5274267 0.59254100 -0.338559240
Colorado -1.4993407 -0.9776297 1.08400162 0.001450164
"""

IMPORTANCE = """
Importance of components:
PC1 PC2 PC3 PC4
Standard deviation 1.5749 0.9949 0.59713 0.41645
Proportion of Variance 0.6201 0.2474 0.08914 0.04336
Cumulative Proportion 0.6201 0.8675 0.95664 1.00000
"""

CANCERS = """
nci.labs
BREAST CNS COLON K562A-repro K562B-repro LEUKEMIA
7 5 7 1 1 6
MCF7A-repro MCF7D-repro MELANOMA NSCLC OVARIAN PROSTATE
1 1 8 9 6 2
RENAL UNKNOWN
9 1
"""

TREE_BY_CANCER = """
nci.labs
hc.clusters BREAST CNS COLON K562A-repro K562B-repro LEUKEMIA MCF7A-repro
1 0 3 2 0 0 0 0
2 3 2 0 0 0 0 0
3 0 0 0 1 1 6 0
4 2 0 5 0 0 0 1
5 2 0 0 0 0 0 0
nci.labs
hc.clusters MCF7D-repro MELANOMA NSCLC OVARIAN PROSTATE RENAL UNKNOWN
1 0 2 7 6 2 8 1
2 0 0 1 0 0 1 0
3 0 0 0 0 0 0 0
4 1 0 0 0 0 0 0
5 0 6 1 0 0 0 0
"""

MEANS_BY_TREE = """
hc.clusters
km.clusters 1 2 3 4 5
1 1 0 0 0 8
2 0 0 8 0 0
3 20 7 0 0 0
4 10 0 0 5 1
5 0 0 0 4 0
"""

PC_TREE_BY_CANCER = """
nci.labs
hc_pc_clusters BREAST CNS COLON K562A-repro K562B-repro LEUKEMIA
1 0 2 7 0 0 2
2 5 3 0 0 0 0
3 0 0 0 1 1 4
4 2 0 0 0 0 0
nci.labs
hc_pc_clusters MCF7A-repro MCF7D-repro MELANOMA NSCLC OVARIAN PROSTATE
1 0 0 1 8 5 2
2 0 0 7 1 1 0
3 0 0 0 0 0 0
4 1 1 0 0 0 0
nci.labs
hc_pc_clusters RENAL UNKNOWN
1 7 0
2 2 1
3 0 0
4 0 0
"""

PC_MEANS_BY_TREE = """
hc_pc_clusters
1 2 3 4
1 0 9 0 0
2 2 0 6 0
3 32 11 0 0
4 0 0 0 4
"""


@pytest.fixture(autouse=True)
def _width():
    with r.options(width=75):
        yield


@pytest.fixture
def shown(capsys):
    def lines(x, show=r.print):
        show(x)
        return [line.rstrip() for line in capsys.readouterr().out.splitlines()]

    return lines


@pytest.fixture(scope="module")
def iris():
    return r.datasets.load("iris")


@pytest.fixture(scope="module")
def km(iris):
    # The tutorial sets no seed. This one gives the fit that it prints.
    return r.kmeans(r.scale(iris.drop(columns="Species")), centers=3, nstart=25, rng=r.RNG(12))


@pytest.fixture(scope="module")
def arrests():
    return r.datasets.load("USArrests")


@pytest.fixture(scope="module")
def nci():
    return r.readRDS(FIXTURES / "NCI60.rds")


def block(text):
    return text.splitlines()[1:]


def words(lines):
    return [line.split() for line in lines]


def test_iris_labels(shown, km):
    assert shown(km.cluster) == block(CLUSTER)


def test_iris_structure(shown, km):
    assert shown(km, r.str) == block(STRUCTURE)


def test_iris_centres_sizes_and_sums_of_squares(shown, km):
    assert shown(km) == shown(km, print) == block(FIT)


def test_iris_species_by_cluster(shown, iris, km):
    y = iris["Species"]
    counts = r.table(y, km.cluster)
    assert shown(counts, print) == block(SPECIES)


def test_iris_scores(shown, iris, km):
    for y in (iris["Species"], iris["Species"].cat.codes + 1):
        assert shown(r.purity_score(km.cluster, y)) == ["[1] 0.8333333"]
    assert shown(r.purity_score(km.cluster, km.cluster)) == ["[1] 1"]
    assert shown(r.entropy_score(km.cluster, km.cluster)) == ["[1] 0"]


def test_arrests_names(shown, arrests):
    assert words(shown(arrests.index)) == words(block(STATES))
    assert words(shown(r.names(arrests))) == words(['[1] "Murder" "Assault" "UrbanPop" "Rape"'])


def test_arrests_summary(shown, arrests):
    assert words(shown(r.summary(arrests), print)) == words(block(ARRESTS))


def test_arrests_spreads(shown, arrests):
    names = "Murder Assault UrbanPop Rape"
    variances = "18.97047 6945.16571 209.51878 87.72916"
    assert words(shown(arrests.apply(r.var))) == words([names, variances])
    assert words(shown(r.scale(arrests).T.apply(r.sd, axis=1))) == words([names, "1 1 1 1"])


def test_arrests_components(shown, arrests):
    pca = r.prcomp(arrests, scale=True)
    assert words(shown(r.names(pca))) == words(['[1] "sdev" "rotation" "center" "scale" "x"'])
    assert words(shown(r.summary(pca), print)) == words(block(IMPORTANCE))

    # The tutorial's signs are those of an older LAPACK. A component flips as a whole.
    theirs = np.array(block(LOADINGS)[1].split()[1:], dtype=float)
    signs = np.sign(theirs * pca.rotation.loc["Murder"].to_numpy())
    assert words(shown(pca.rotation * signs)) == words(block(LOADINGS))
    assert words(shown(pca.x.head(6) * signs)) == words(block(SCORES))


def test_nci60_cancers(shown, nci):
    assert words(shown(r.table(nci["labs"], dnn="nci.labs"))) == words(block(CANCERS))
    assert words(shown(nci["data"].shape)) == words(["[1] 64 6830"])


def test_nci60_clusters_of_all_genes(shown, nci):
    scaled = r.scale(nci["data"])
    by_tree = r.cutree(r.hclust(r.dist(scaled), method="complete"), 5)
    counts = r.table(by_tree, nci["labs"], dnn=["hc.clusters", "nci.labs"])
    assert words(shown(counts)) == words(block(TREE_BY_CANCER))

    by_means = r.kmeans(scaled, centers=5, nstart=20, rng=r.RNG(2)).cluster
    counts = r.table(by_means, by_tree, dnn=["km.clusters", "hc.clusters"])
    assert words(shown(counts)) == words(block(MEANS_BY_TREE))


def test_nci60_clusters_of_five_components(shown, nci):
    scores = r.prcomp(nci["data"], scale=True).x.iloc[:, :5]
    hc_pc_clusters = r.cutree(r.hclust(r.dist(scores)), 4)
    counts = r.table(hc_pc_clusters, nci["labs"], dnn=["hc_pc_clusters", "nci.labs"])
    assert words(shown(counts)) == words(block(PC_TREE_BY_CANCER))

    fit = r.kmeans(r.scale(scores), 4, nstart=20, rng=r.RNG(3))
    counts = r.table(fit.cluster, hc_pc_clusters)
    assert words(shown(counts)) == words(block(PC_MEANS_BY_TREE))
