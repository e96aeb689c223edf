"""The vegan package: `vegdist`, `decostand` and `wisconsin`."""
