import pytest

from engine import parse_card
from referee.session.storage.observation_log import ObservationLog
from tests.referee.session.rig import DEAL
from tests.referee.store.disks import full_disk
from vision.observation_file import Told, read_header, read_items
from vision.observations import Observation, SeenCard, Spread
from webui.table import Missing

HAND = (Spread(90.0, (SeenCard(parse_card("KS"), 0.99, 2),)),)


def saved(tmp_path, data):
    (path := tmp_path / "saved.jsonl").write_bytes(data)
    return read_header(path).record, list(read_items(path))


def test_the_file_holds_the_record_so_far_then_what_was_seen_and_typed(filmed, tmp_path):
    filmed.begin(DEAL)
    t = filmed.see()
    filmed.tell("draw")
    record, items = saved(tmp_path, filmed.table.observations())
    assert record.strip().splitlines()[-1].startswith(DEAL)
    assert items == [Observation(t), Told("draw")]
    filmed.begin()
    with pytest.raises(Missing):
        filmed.table.observations()


def test_a_hand_glimpsed_during_a_round_is_kept_back_until_it_ends(filmed, tmp_path):
    filmed.begin(DEAL)
    filmed.see(spreads=HAND)
    assert b"spreads" not in filmed.table.observations()
    filmed.tell("out Ann")
    assert saved(tmp_path, filmed.table.observations())[1][0].spreads == HAND


def test_the_file_is_bounded_and_always_has_an_unbroken_recent_past(tmp_path):
    observation_log = ObservationLog(tmp_path / "seen.jsonl", lambda: f"before {t}", part_bytes=500)
    for t in range(1000):
        observation_log.add(Observation(t))
    record, items = saved(tmp_path, observation_log.read())
    first = int(items[0].t)
    assert (record, items) == (f"before {first}", [Observation(t) for t in range(first, 1000)])
    assert 500 < sum(path.stat().st_size for path in tmp_path.glob("seen*")) < 1100


def test_a_full_disk_leaves_a_gap_but_no_damage(tmp_path):
    observation_log = ObservationLog(tmp_path / "seen.jsonl", lambda: "")
    observation_log.add(Observation(1))
    with full_disk():
        observation_log.add(Observation(2))
    observation_log.add(Observation(3))
    assert saved(tmp_path, observation_log.read())[1] == [Observation(1), Observation(3)]
