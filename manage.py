#!/usr/bin/env python
"""The same entry point as the `versejury` command."""

import sys

from studyapp.cli import main

if __name__ == "__main__":
    sys.exit(main())
