import errno
import os
import resource
import sqlite3
from contextlib import closing, contextmanager
from unittest import mock


@contextmanager
def full_disk(pid=0):
    """The kernel refuses every write to a file by this process, even for root."""
    limits = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, limits)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@contextmanager
def read_only_disk():
    """No file can be written, made, moved or removed. The last three are faked, since only a mount can refuse root."""

    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    with full_disk(), mock.patch.multiple(os, mkdir=refuse, rename=refuse, replace=refuse, unlink=refuse):
        yield


def change_database(path, *statements):
    with closing(sqlite3.connect(path)) as connection, connection:
        for statement in statements:
            assert connection.execute(statement).rowcount, f"{statement} changed nothing"
