"""What is learnt from a corpus: its tokens, n-grams, chains, tags and passages, and their cache."""
