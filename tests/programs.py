"""Programs that some tests need, and that a developer may not have."""

import shutil

import pytest


def program(*names):
    """The path of the first of these that is installed. With none, the test skips."""
    for name in names:
        if path := shutil.which(name):
            return path
    pytest.skip(f"{names[0]} is not installed")
