"""Looking after the referee from a phone: the check-up, and backup files. Slow work stays on the caller's thread."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property

from hardware.checks import Finding, check_running_referee
from hardware.lights import Panel
from referee.session.game_thread import GameThread
from referee.session.session import Session
from referee.session.storage.backups import Backups
from referee.store import DataFolder, Store, StoreError
from referee.store.errors import BadBackupFile
from webui.table import CameraView, Refused, Unavailable

FALLING_BEHIND = "falling_behind"
_CHECK_OF_FAULT = {
    "camera_lost": "camera",
    "truncated": "camera",
    "recording_stopped": "recording",
    FALLING_BEHIND: "speed",
}


class LiveUpkeep:
    """Implements `webui.table.Upkeep`."""

    def __init__(
        self, session: Session, game_thread: GameThread, folder: DataFolder, store: Store, panel: Panel
    ) -> None:
        self._session, self._game_thread = session, game_thread
        self._folder, self._store, self._panel = folder, store, panel
        self._one_at_a_time = threading.Lock()  # a backup can take a good part of a Pi's memory

    def check_up(self, address: str, port: int) -> Sequence[Finding]:
        camera = self._session.camera
        faults = self._game_thread.call(camera.faults) if camera else {}
        return [
            *_camera_findings(self._session.snapshot.camera, faults, camera.measurements() if camera else []),
            *check_running_referee(self._panel, self._folder.path, address, port),
        ]

    def backup(self) -> bytes:
        with self._using_backups() as backups:
            return backups.make()

    def restore(self, data: bytes, request_id: str | None) -> int:
        with self._using_backups() as backups:
            contents = backups.read(data)
            self._game_thread.call(lambda: self._session.restore(backups, contents, request_id))
            return len(contents.games)

    def last_replaced(self) -> bytes | None:
        with self._using_backups() as backups:
            return backups.last_replaced()

    @cached_property
    def _backups(self) -> Backups:
        return Backups(self._folder, self._store)

    @contextmanager
    def _using_backups(self) -> Iterator[Backups]:
        try:
            with self._one_at_a_time:
                yield self._backups
        except BadBackupFile as error:
            raise Refused(str(error)) from None
        except StoreError as error:
            raise Unavailable(str(error)) from None


def _camera_findings(camera: CameraView, faults: Mapping[str, str], measured: Sequence[Finding]) -> list[Finding]:
    """From what the running camera has noticed, since a second program could not open it."""
    if camera.status == "none":
        return [Finding.skipped("camera", "No camera is in use.")]
    found = [Finding.fault(_CHECK_OF_FAULT.get(reason, "picture"), text) for reason, text in faults.items()]
    if camera.status != "watching":
        return found or [Finding.skipped("camera", "It is still starting. Check again in a moment.")]
    otherwise = [
        Finding.ok("picture", "No fault has been seen in its light, focus, glare or the size of the cards.")
        if camera.places
        else Finding.skipped("picture", "Deal four cards face up around the stock, and check again."),
        *measured,
    ]
    return found + [finding for finding in otherwise if all(fault.check != finding.check for fault in found)]
