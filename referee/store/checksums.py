"""Every stored value has a checksum beside it, since SQLite does not notice a changed letter inside a row.

Both functions are part of the stored format, so what they return must never change.
"""

import zlib
from collections.abc import Iterable

NEVER_MATCHES = -1  # marks what was already damaged when it was given a checksum


def checksum(*values: object) -> int:
    """The checksum of a value together with whatever identifies it, such as its game's id. SQL can call it too."""
    return zlib.crc32(b"\n".join(value if isinstance(value, bytes) else str(value).encode() for value in values))


def log_checksum(entries: Iterable[bytes], so_far: int = 0) -> int:
    """The checksum of a whole log, so that a lost or misplaced entry is noticed as well as a changed one."""
    if so_far == NEVER_MATCHES:
        return NEVER_MATCHES
    for entry in entries:
        so_far = zlib.crc32(entry + b"\n", so_far)
    return so_far
