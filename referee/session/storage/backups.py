"""Backup files, with the checks that need to know what the stored values mean."""

from engine.log.entries import ENTRY_VERSION
from hardware import pin_file
from referee.session.storage import stored_values
from referee.store import DataFolder, Store, StoreError
from referee.store.backup_file import DAMAGED, BackupFiles, Contents
from referee.store.errors import BadBackupFile


class Backups(BackupFiles):
    """Also refuses a file whose settings or open game could not be read after the restore."""

    def __init__(self, folder: DataFolder, store: Store) -> None:
        from vision.reader.learning import decks  # it loads OpenCV, which a scorepad needs for nothing else

        formats = {
            "entry": ENTRY_VERSION,
            "opening and settings": stored_values.VERSION,
            "pins": pin_file.VERSION,
            "deck": decks.FORMAT,
        }
        super().__init__(folder, store, stored_values.SETTINGS, formats)

    def read(self, data: bytes) -> Contents:
        contents = super().read(data)
        try:
            stored_values.settings_of(contents.settings)
            for game in contents.games:
                if game.is_open:
                    stored_values.log_of(game.unpacked())
        except (StoreError, UnicodeError):
            raise BadBackupFile(DAMAGED) from None
        return contents
