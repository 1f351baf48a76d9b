"""The ways in which the data folder can let us down."""


class StoreError(Exception):
    """The text is one line: the cause, then the cure."""


class CannotWrite(StoreError):
    """Nothing was saved, and all that was saved before is still there."""

    def __init__(self, cause: object) -> None:
        super().__init__(
            f"Nothing can be saved just now ({cause}). The disk is full or read-only: free some space, "
            "or check the memory card. The game so far is safe."
        )
        self.cause = cause


class TooNew(StoreError):
    def __init__(self, what: object) -> None:
        super().__init__(
            f"{what} was saved by a newer Kings Referee, so it was left untouched. "
            "Upgrade, or name another folder with --data."
        )


class Damaged(StoreError):
    def __init__(self) -> None:
        super().__init__("That saved game is damaged, and so is its backup. Delete it, and check the memory card.")


class BadBackupFile(StoreError):
    """The fault is the file's and not the disk's."""

    def __init__(self, cause: str, cure: str = "Choose a file that Backup downloaded.") -> None:
        super().__init__(f"{cause} Nothing was changed. {cure}")
