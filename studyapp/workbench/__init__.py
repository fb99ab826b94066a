"""The pages on which a researcher designs, runs and reads a study."""
