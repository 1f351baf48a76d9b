"""Which part of the camera's picture may be shown, and where the places lie in it."""

import math
from collections.abc import Sequence

from calibration.layout import STOCK, USUAL_FAN_CARD_LENGTHS, Layout
from engine.piles import PILES, Pile, parse_pile
from engine.rules.game import Game, Phase
from hardware.frames import Frame
from referee.camera import jpegs
from referee.camera.feed import Feed
from referee.judge.hands import are_hands_due
from vision.observations import Observation
from webui.commands import MovePlace
from webui.table import Point, Refused

BARE_SECONDS = 3.0  # a place that shows no card for this long may be off its pile
DECIMALS = 4  # of a place's corners, as fractions of the picture


class Framing:
    """Use it only on the game's thread, except for `live`.

    `round_began` is a time on the camera's clock, and None between rounds.
    """

    def __init__(self, feed: Feed, simulated: bool) -> None:
        self.round_began: float | None = None
        self._feed, self._simulated = feed, simulated
        self._t = -math.inf
        self._bare: set[Pile] = set()  # places that have shown no card for a while
        self._fans: dict[Pile, float] = {}
        self._encoded: tuple[float, Layout | None, bool, bytes] | None = None
        self._outlined: tuple[Layout | None, dict[str, tuple[Point, ...]]] = (None, {})

    def take_in(self, observation: Observation) -> None:
        self._t = observation.t
        self._bare = {
            view.pile for view in observation.piles if view.clear and not view.cards and self._t - view.t > BARE_SECONDS
        }
        if layout := self._feed.layout:
            self._fans = self._fans | jpegs.fans_in(observation, layout)

    def follow(self, game: Game | None) -> None:
        self._feed.want_hands(game is None or are_hands_due(game))
        if game is None or game.phase is not Phase.PLAYING:
            self.round_began = None
        elif self.round_began is None:
            self.round_began = self._t

    def live(self) -> bytes | None:
        """Each frame is encoded once, however many phones ask."""
        frame, layout, secret = self._feed.frame, self._feed.layout, self.round_began is not None
        if frame is None:
            return None
        if (encoded := self._encoded) is None or encoded[:3] != (frame.t, layout, secret):
            outlines = jpegs.outlines_in(frame.image, layout, self._fans)
            jpeg = jpegs.blanked(frame.image, outlines, self._simulated) if secret else jpegs.whole(frame.image)
            encoded = self._encoded = frame.t, layout, secret, jpeg
        return encoded[-1]

    def photograph(self, piles: Sequence[Pile]) -> bytes | None:
        if (frame := self._feed.frame) is None or self._feed.fault:
            return None
        outlines = jpegs.outlines_in(frame.image, self._feed.layout, self._fans)
        return jpegs.cut_out(frame.image, {name: outlines[name] for name in outlines if not piles or name in piles})

    def whole_frame(self, job: str) -> Frame:
        if self.round_began is not None:
            raise Refused(f"{job} between rounds, so that nobody's hand shows. Finish the round first.")
        if self._feed.fault or self._feed.frame is None:
            raise Refused(self._feed.fault or "The camera is still starting. Try again in a moment.")
        return self._feed.frame

    def misplaced(self, game: Game | None) -> tuple[str, ...]:
        """The places that seem to be off their piles.

        Such a place shows no card, and either the game says that it holds some or it is out of line with the others.
        """
        if (layout := self._feed.layout) is None:
            return ()
        missing = {pile for pile in self._bare if game and game.phase is Phase.PLAYING and game.piles[pile]}
        return tuple(
            pile.value for pile in PILES if pile in missing or (pile in self._bare and layout.is_out_of_line(pile))
        )

    def places(self) -> dict[str, tuple[Point, ...]]:
        if (layout := self._feed.layout) and layout is not self._outlined[0]:
            width, height = layout.size
            places = {
                name: tuple((round(float(x) / width, DECIMALS), round(float(y) / height, DECIMALS)) for x, y in outline)
                for name, outline in layout.outlines().items()
            }
            self._outlined = layout, places
        return self._outlined[1]

    def move_place(self, move: MovePlace) -> None:
        name = STOCK if move.place.strip().lower() == STOCK else parse_pile(move.place).value
        if not (0 <= move.x <= 1 and 0 <= move.y <= 1):
            raise Refused("That lies outside the picture. Drop the place where its cards are.")
        if (layout := self._feed.layout) is None:
            raise Refused("The places have not been found yet. Deal the four cards first, then drag any that is off.")
        width, height = layout.size
        point = move.x * width, move.y * height
        if name != STOCK:  # the middle of the outline was dropped there, and the pile's first card lies further in
            point = layout.with_place(name, point).along(Pile(name), -USUAL_FAN_CARD_LENGTHS / 2)
        self._feed.move_place(name, *point)
