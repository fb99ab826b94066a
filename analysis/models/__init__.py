"""Mixed models on plain arrays. They know nothing of poems, criteria or plans."""
