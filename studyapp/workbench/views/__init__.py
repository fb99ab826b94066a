"""Each view reads its input, calls a plain function and presents the result."""
