"""All that outlives a restart: the games, the phones' memory, small files and pictures. Internal."""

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
