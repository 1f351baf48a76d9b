from contextlib import closing

import pytest

from tests.hardware.rig import Clock, PhoneCamera


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def phone():
    with closing(PhoneCamera()) as server:
        yield server
