"""Read corpora, fit n-gram models and write poems."""
