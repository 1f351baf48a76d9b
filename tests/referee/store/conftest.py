from contextlib import ExitStack, closing

import pytest

from referee.store import DataFolder, Store


@pytest.fixture
def folder(tmp_path):
    with closing(DataFolder(tmp_path / "data")) as folder:
        yield folder


@pytest.fixture
def open_store(folder):
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(closing(Store(folder, **options)))
