from contextlib import closing

import pytest

from tests.installations import Installation
from tests.studyapp.hosting.crowd import open_study


@pytest.fixture(scope="session")
def _opened(tmp_path_factory, migrated):
    with closing(Installation(tmp_path_factory.mktemp("opened"), migrated)) as template:
        template.link = open_study(template, participants=1100)
        yield template


@pytest.fixture
def site(new_installation, _opened):
    """An installation with one open study, `crowd`, of 12 poems; `link` leads to it."""
    installation = new_installation(_opened)
    installation.link = _opened.link
    return installation
