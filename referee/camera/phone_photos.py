"""Chips and cards in a photo from a phone, which needs no camera. A photo is never written to disk.

OpenCV is imported only when the first photo comes, since a scorepad needs it for nothing else.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from engine.cards import Card
from webui.table import Refused, ShownChipCount

if TYPE_CHECKING:
    import numpy as np

    from vision.reader import Reader

ENOUGH_PIXELS = 3e6
LONGEST_WAIT_SECONDS = 20.0


class PhonePhotos:
    """Implements `webui.table.Photos`. One photo is read at a time, so that the game keeps its share of a Pi."""

    def __init__(self) -> None:
        self.reader_in_use: Callable[[], Reader | None] = lambda: None  # the camera's, which knows a learned deck
        self._one_at_a_time = threading.Lock()

    def chips_in(self, photo: bytes) -> ShownChipCount:
        """Every chip in the photo, with the heaps that they form."""
        from referee.camera.pot_count import as_shown
        from referee.camera.pot_watch import Found
        from vision import chips

        with self._opened(photo) as image:
            counted = chips.ChipCounter().count(image)
        return as_shown(Found(counted, chips.CountedPicture(image, counted)), picture="")

    def cards_in(self, photo: bytes) -> Sequence[Card]:
        from vision.reader import Reader

        with self._opened(photo) as image:
            return sorted({seen.card for seen in (self.reader_in_use() or Reader()).read(image).cards})

    @contextmanager
    def _opened(self, photo: bytes) -> Iterator["np.ndarray"]:
        from vision.photos import PhotoError, load_photo

        if not self._one_at_a_time.acquire(timeout=LONGEST_WAIT_SECONDS):
            raise Refused("The referee is still reading other photos. Send this one again in a moment.")
        try:
            yield load_photo(photo, ENOUGH_PIXELS)
        except PhotoError as error:
            raise Refused(str(error)) from None
        finally:
            self._one_at_a_time.release()
