from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect

from tests.referee.session.rig import Rig
from tests.webui.evening import BEARER, KEY, Evening
from webui import create_app

expect.set_options(timeout=30_000)  # as long as any other wait, since the machine may be busy


@pytest.fixture
def closed_afterwards():
    with ExitStack() as stack:
        yield lambda thing: stack.enter_context(closing(thing))


@pytest.fixture
def rig(tmp_path, closed_afterwards):
    return closed_afterwards(Rig(tmp_path / "data"))


@pytest.fixture
def app(rig):
    return create_app(rig.table, KEY)


@pytest.fixture
def program(app):
    """A client that holds the key."""
    client = app.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = BEARER["Authorization"]
    return client


@pytest.fixture
def filmed(tmp_path, closed_afterwards):
    return closed_afterwards(Evening(tmp_path / "data", camera=True))


@pytest.fixture
def evening(tmp_path, closed_afterwards):
    return closed_afterwards(Evening(tmp_path / "data"))


@pytest.fixture
def open_phone(open_page):
    """A paired page, whose clock the test can wind on."""

    def open_phone(evening, *size):
        page = open_page("about:blank", *size)
        page.clock.install()
        page.goto(evening.site.join_url)
        return page

    return open_phone
