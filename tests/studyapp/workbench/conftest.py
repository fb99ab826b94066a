"""pytest may load this before Django is set up, so each fixture imports what it needs."""

import pytest


@pytest.fixture
def owner(db):
    from studyapp.studies import first_researcher

    return first_researcher()


@pytest.fixture
def desk(owner):
    from tests.studyapp.workbench.desk import Desk

    return Desk(owner)


@pytest.fixture
def draft(owner):
    from tests.studyapp.studies import make_study

    return make_study(opening=False)


@pytest.fixture
def generated(owner):
    from tests.studyapp.workbench.desk import generated_study

    return generated_study()
