"""Keeps a picture of each foul, so that the table can see what the referee saw."""

from contextlib import suppress

from engine.events import IllegalEvent, PenaltyEvent
from engine.log.log import Change
from referee.session.camera_side import CameraSide
from referee.session.log_writer import step_ids
from referee.store import CannotWrite
from referee.store.pictures import Pictures

PICTURED_PENALTIES = ("withheld_king", "illegal_play")


def picture_fouls(change: Change, game_id: int, camera: CameraSide, pictures: Pictures) -> None:
    steps = step_ids(change)
    for said in change.announcements:
        match said.event:
            case IllegalEvent(pile=pile):
                piles = [pile]
            case PenaltyEvent(reason=reason) if reason in PICTURED_PENALTIES:
                piles = []
            case _:
                continue
        step = steps.get(said.id)
        if step is not None and step not in pictures.names(game_id) and (jpeg := camera.photograph(piles)):
            with suppress(CannotWrite):  # the foul itself is safely in the log
                pictures.add(game_id, step, jpeg)
