"""Everything that outlives a restart: the games, the settings and paired phones, small files and pictures."""

from referee.store.errors import CannotWrite, StoreError
from referee.store.folder import DataFolder, default_folder
from referee.store.games import Acknowledgement, Store, StoredGame, Summary

__all__ = [
    "Acknowledgement",
    "CannotWrite",
    "DataFolder",
    "Store",
    "StoreError",
    "StoredGame",
    "Summary",
    "default_folder",
]
