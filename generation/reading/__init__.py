"""From a researcher's files to entries: find the files, read each format, keep only the verse."""
