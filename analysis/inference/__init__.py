"""From tables of answers to the results that `analysis.results` describes."""
