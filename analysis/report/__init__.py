"""The report: findings, tables, plots and the files that go with a paper."""
