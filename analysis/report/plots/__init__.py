"""Plots. `charts` says what each shows; only the modules that draw load matplotlib."""
