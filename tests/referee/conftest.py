from contextlib import ExitStack, closing

import pytest

from tests.referee.session.rig import Rig


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def switch_on(data):
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(closing(Rig(data, **options)))


@pytest.fixture
def rig(switch_on):
    return switch_on()


@pytest.fixture
def filmed(switch_on):
    rig = switch_on(camera=True)
    rig.find_places()
    return rig
