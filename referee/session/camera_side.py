"""What the session asks of a live camera. `referee.camera` supplies it, and the session never imports that."""

from collections.abc import Sequence
from typing import Protocol

from engine.piles import Pile
from engine.rules.game import Game
from hardware.checks import Finding
from vision.observations import Observation
from webui.commands import Command
from webui.table import Snapshot


class CameraSide(Protocol):
    """Only `picture`, `measurements` and `round_began` may be used from another thread than the game's."""

    @property
    def latest(self) -> Observation | None: ...

    @property
    def film_has_ended(self) -> bool: ...

    @property
    def round_began(self) -> float | None:
        """By the camera's clock, and None between rounds."""

    def take_in(self, observation: Observation) -> None: ...

    def follow(self, game_id: int | None, game: Game | None) -> None: ...

    def faults(self) -> dict[str, str]:
        """A text for each lasting fault."""

    def measurements(self) -> list[Finding]:
        """The camera's rate, the referee's timings, and whether they will do."""

    def shown_in(self, snapshot: Snapshot) -> Snapshot: ...

    def photograph(self, piles: Sequence[Pile]) -> bytes | None:
        """A JPEG of these piles, or of all nine places if none is named."""

    def picture(self, name: str) -> bytes | None: ...

    def carry_out(self, command: Command) -> None: ...
