"""The two modules that pickles of rport 0.1.0 name. No code imports them."""
