"""Outside data that tests compare against. It lies beside the checkout, and may be absent."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"
needs_shared = pytest.mark.skipif(
    not SHARED.is_dir(), reason="the reference data in ../shared is absent"
)
