"""Reads the pin file, with the store's care for a damaged one."""

from hardware.pin_file import FILE_NAME, DamagedPinFile, PinFileError, load_wiring, parse_wiring
from hardware.pins import Tier, Wiring
from referee.store import DataFolder


def kept_wiring(folder: DataFolder, unattended: bool) -> Wiring:
    """A mistake in it stops someone at a terminal. An unattended box goes on without lights, and the page says why."""
    path = folder.path / FILE_NAME
    try:
        if not path.exists():
            load_wiring(folder.path)  # writes the default one, so that it gets a backup too
        return folder.load(path, _parse) or load_wiring(folder.path)
    except PinFileError as error:
        if not unattended:
            raise PinFileError(f"{path}: {error}") from None
        folder.repairs.append(f"The lights and buttons are off, because of a mistake in {FILE_NAME}: {error}")
        return Wiring(tier=Tier.NONE)


def _parse(data: bytes) -> Wiring:
    try:
        return parse_wiring(data.decode(errors="replace"))
    except DamagedPinFile as error:
        raise ValueError(error) from None
