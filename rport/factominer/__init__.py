"""FactoMineR's principal components, their description and their clustering."""
