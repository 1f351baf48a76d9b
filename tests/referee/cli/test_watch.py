import json
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import cv2
import pytest

from engine import parse_card, read_record
from engine.piles import SLOTS
from referee.cli import main
from referee.simulator.director import write_script
from referee.simulator.filming import Filming
from referee.simulator.painter.painter import Painter
from referee.simulator.painter.scene import Lens, Scene, Thing, place_of
from referee.simulator.scenario import Scenario
from referee.watching import timing
from vision.reader import Reader

SECONDS = 27
SAMPLE = Path(__file__).parent / "samples" / "observations-1.jsonl"


@pytest.fixture(scope="module")
def script():
    return replace(write_script(Scenario(seed=16, wrong_by=14.0)), seconds=SECONDS)


@pytest.fixture(scope="module")
def film(script, tmp_path_factory):
    return Filming(script, height=720, fps=10).write(tmp_path_factory.mktemp("film"), "game")


def run(capsys, *words):
    status = main([*map(str, words)])
    return status, *capsys.readouterr()


def events_of(text):
    return [json.loads(line) for line in text.splitlines()]


def gists(events):
    kinds, fields = ("deal", "play", "move", "draw", "illegal"), ("event", "player", "card", "pile", "piles", "reason")
    return [[event.get(field) for field in fields] for event in events if event["event"] in kinds]


def test_a_film_is_refereed_recorded_annotated_and_replayed(script, film, tmp_path, capsys):
    record, seen, drawn = tmp_path / "game.txt", tmp_path / "seen.jsonl", tmp_path / "seen.mp4"
    outputs = ("--record", record, "--observations", seen, "--annotate", drawn)
    status, out, err = run(capsys, "watch", film, "--players", "Ann,Bo,Cy", "--json", *outputs)
    events = events_of(out)
    truth = gists(event for event in script.truth["events"] if event.get("t", SECONDS) < SECONDS - 0.5)
    assert status == 0
    assert gists(events)[: len(truth)] == truth
    assert "illegal" in [gist[0] for gist in truth]
    assert "Watched 50%" in err
    assert len({event["id"] for event in events}) == len(events)
    assert read_record(record.read_text()).game.standing().items() <= events[-1].items()
    assert cv2.VideoCapture(str(drawn)).get(cv2.CAP_PROP_FRAME_COUNT) == 10 * SECONDS
    assert events_of(run(capsys, "watch", seen, "--json")[1])[:-1] == events[:-1]


def test_a_picture_that_shows_no_deal_is_given_its_cause(tmp_path, capsys):
    cards = (
        Thing(parse_card(card), place_of(slot)) for card, slot in zip(("7H", "9S", "7H", "5D"), SLOTS, strict=True)
    )
    cv2.imwrite(str(tmp_path / "table.png"), Painter(Lens(800, 720, span=400), seed=1).paint(Scene(tuple(cards))))
    assert "7♥ is on the table twice" in run(capsys, "watch", tmp_path / "table.png", "--players", "Ann,Bo")[1]


def test_calibrate_saves_the_places_and_a_picture(script, tmp_path, capsys):
    picture = tmp_path / "aim.png"
    dealt = Filming(script, height=720).picture(script.truth["events"][0]["t"] + 0.3)
    writer = cv2.VideoWriter(str(tmp_path / "dealt.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), 10, (1280, 720))
    for _ in range(30):
        writer.write(dealt)
    writer.release()
    status, out, _ = run(capsys, "calibrate", "--camera", tmp_path / "dealt.mp4", "--out", picture, "--data", tmp_path)
    assert (status, out.splitlines()[0][:22]) == (0, "Found all nine places.")
    assert cv2.imread(str(picture)).shape == (720, 1280, 3)
    assert json.loads((tmp_path / "calibration.json").read_text())["version"] == 1


@pytest.mark.parametrize(("read_seconds", "is_fast_enough"), [(0.125, True), (0.5, False)])
def test_bench_reports_the_cost_against_decoding(film, capsys, monkeypatch, read_seconds, is_fast_enough):
    """On a made-up clock, by which a frame takes 1 ms to decode and nothing but reading takes any other time."""
    clock = SimpleNamespace(seconds=0.0)

    def slowed(function, seconds):
        def call(*args, **options):
            clock.seconds += seconds
            return function(*args, **options)

        return call

    frames = 10 * SECONDS
    monkeypatch.setattr(timing, "time", SimpleNamespace(process_time=lambda: clock.seconds))
    monkeypatch.setattr(timing, "_decode", lambda path, decode=timing._decode: (decode(path)[0], frames / 1000))
    for name in ("indices", "indices_at"):
        monkeypatch.setattr(Reader, name, slowed(getattr(Reader, name), read_seconds))
    status, out, _ = run(capsys, "bench", film, "--json")
    told = json.loads(out)
    assert (told["frames"], told["decode_ms"], told["read_ms"]) == (frames, 1, 1000 * read_seconds)
    assert told["reads"] == clock.seconds / read_seconds > 8
    assert told["ratio"] == pytest.approx(1000 * clock.seconds / frames, abs=0.01)
    assert (told["fast_enough"], status) == (is_fast_enough, int(not is_fast_enough))


@pytest.mark.parametrize("version", [1, 2])
def test_observations_of_every_version_replay_to_the_true_score(capsys, version):
    sample = SAMPLE.with_stem(f"observations-{version}")
    status, out, _ = run(capsys, "watch", sample, "--json")
    truth = read_record(sample.with_suffix(".txt").read_text()).game.standing()
    assert status == 0
    assert truth.items() <= events_of(out)[-1].items()


def test_observations_cut_off_in_mid_line_replay_as_far_as_they_go(tmp_path, capsys):
    (cut := tmp_path / "cut.jsonl").write_bytes(SAMPLE.read_bytes()[:40_000])
    status, out, _ = run(capsys, "watch", cut, "--json")
    assert (status, events_of(out)[0]["event"]) == (0, "deal")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ((b'"version":1', b'"version":3'), "newer"),
        ((b'"sightings":[', b'"sightings":[7,'), "damaged"),
        ((b'"pile":"N"', b'"pile":"X"'), "damaged"),
    ],
)
def test_newer_or_damaged_observations_are_refused(change, cause, tmp_path, capsys):
    (path := tmp_path / "seen.jsonl").write_bytes(SAMPLE.read_bytes().replace(*change, 1))
    status, _, err = run(capsys, "watch", path)
    assert (status, err.count("\n")) == (2, 1)
    assert cause in err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["missing.mp4", "--players", "Ann,Bo"], "missing.mp4"),
        (["empty.mp4", "--players", "Ann,Bo"], "empty"),
        (["noise.mp4", "--players", "Ann,Bo"], "not a video"),
        (["noise.mp4"], "--players"),
        (["noise.mp4", "--players", "Ann"], "players"),
        (["noise.mp4", "--players", "A,B,C,D,E,F,G"], "players"),
        (["noise.mp4", "--players", "Ann,Bo", "--set", "draw=never"], "draw"),
        (["noise.mp4", "--players", "Ann,Bo", "--record", "noise.mp4"], "overwritten"),
        (["noise.mp4", "--players", "Ann,Bo", "--record", "nowhere/game.txt"], "no folder"),
    ],
)
def test_bad_input_gets_one_line(words, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("empty.mp4").touch()
    Path("noise.mp4").write_bytes(bytes(range(256)) * 40)
    status, out, err = run(capsys, "watch", *words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
