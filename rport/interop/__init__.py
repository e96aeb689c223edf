"""R's files and live R, and the one verification path: recorder, replayer and comparer."""
