"""Checks that a copy installed in the given folder carries its weights and pages, by using them."""

import sys
from pathlib import Path

import webui
from engine import Pile
from referee.simulator.director import write_script
from referee.simulator.filming import Filming
from referee.simulator.scenario import Scenario
from vision.chips import ChipCounter
from vision.motion.hands import HANDS_FILE
from vision.reader import Reader

CHECKOUT = Path(__file__).parents[1]


def main(site: Path) -> None:
    if not Path(webui.__file__).is_relative_to(site):
        sys.exit(f"Python found {webui.__file__}, and not the copy in {site}.")
    if not (site / "vision" / "weights" / HANDS_FILE).exists():
        sys.exit(f"The installed copy lacks {HANDS_FILE}.")
    pages = [path for name in ("static", "templates") for path in (CHECKOUT / "webui" / name).rglob("*.*")]
    if missing := [path for path in pages if not (site / path.relative_to(CHECKOUT)).exists()]:
        sys.exit(f"The installed copy lacks {missing[0]}.")
    script = write_script(Scenario())
    t = next(event["t"] for event in script.truth["events"] if event["event"] == "deal") + 0.5
    frame = Filming(script).picture(t)
    if script.table_at(t).piles[Pile.N][0].face not in [seen.card for seen in Reader().read(frame).cards]:
        sys.exit("The installed reader missed a dealt card.")
    if ChipCounter().count(frame).count:
        sys.exit("The installed counter found chips on a table that has none.")
    print(f"The installed copy reads cards and has its {len(pages)} page files.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
