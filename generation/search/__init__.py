"""The search for the likeliest poem that a sample of the vocabulary and a set of slots allow."""
