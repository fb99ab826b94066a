"""Read rating tables, fit mixed models and report the results."""
