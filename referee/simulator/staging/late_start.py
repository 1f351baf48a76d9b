"""A script whose beginning was not filmed."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from referee.simulator.script import Reach, Script

TIME_FIELDS = ("down", "t", "until", "from", "to", "seconds")


def cut(script: Script, start: float) -> Script:
    """Film from `start` on. The truth loses the actions before it, but keeps their fines; the record stays whole."""

    def earlier(row: Mapping[str, Any]) -> dict[str, Any]:
        # A move's `from` and `to` are piles.
        times = (key for key in TIME_FIELDS if isinstance(row.get(key), int | float))
        return {**row, **{key: round(row[key] - start, 2) for key in times}}

    truth = earlier(script.truth)
    truth["events"] = [earlier(event) for event in truth["events"] if event.get("down", start) >= start]
    truth["distractions"] = [earlier(moment) for moment in truth["distractions"] if moment["to"] > start]
    if "pot" in truth:
        truth["pot"] = earlier(truth["pot"])
    return replace(
        script,
        seconds=script.seconds - start,
        tables=((0.0, script.table_at(start)), *((t - start, table) for t, table in script.tables if t > start)),
        reaches=tuple(_earlier(reach, start) for reach in script.reaches if reach.end > start),
        disturbances=tuple(replace(one, start=one.start - start, end=one.end - start) for one in script.disturbances),
        truth=truth,
    )


def _earlier(reach: Reach, seconds: float) -> Reach:
    stops = tuple(
        replace(stop, arrive=stop.arrive - seconds, down=stop.down - seconds, leave=stop.leave - seconds)
        for stop in reach.stops
    )
    return replace(reach, start=reach.start - seconds, end=reach.end - seconds, stops=stops)
