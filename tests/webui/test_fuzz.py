"""Whatever is sent, the answer is JSON and no server error, and a refusal changes nothing."""

import msgspec
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.record.parsing import VERBS
from tests.webui.evening import DEAL
from webui.commands import Command
from webui.views.table import paired_view

fuzz = settings(
    max_examples=150, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)

WORDS = (
    'Ann Bo Cy "Di" 7H 6S KS QH ? N NE E W 0 1 3 99999999999 by arm drawn stands pass won , target=1 scoring=values #'
)
lines = st.builds(
    lambda verb, words: " ".join([verb, *words]),
    st.sampled_from(list(VERBS)),
    st.lists(st.sampled_from(WORDS.split()), max_size=4),
)
texts = lines | st.text(max_size=12) | st.sampled_from(["2-0", "3-0", "2.1", "Ann", "boxed", "stock"])
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=4,
)
API_FIELDS = ["line", "players", "rules", "options", "of", "request_id", "revision", "code", "phone"]
commands = st.one_of(
    st.fixed_dictionaries({"do": st.just(kind.__name__)}, optional=dict.fromkeys(kind.__struct_fields__, anything))
    for kind in Command.__args__
)
writes = st.one_of(
    st.tuples(st.just("/api/actions"), st.fixed_dictionaries({"line": lines})),
    st.tuples(st.just("/ui/do"), st.fixed_dictionaries({"command": commands})),
    st.tuples(
        st.sampled_from(["/api/actions", "/api/games", "/api/undo", "/ui/pair", "/ui/phones/revoke"]),
        anything | st.dictionaries(st.sampled_from(API_FIELDS), anything, max_size=3),
    ),
)


@fuzz
@given(requests=st.lists(writes, min_size=1, max_size=6))
def test_any_writes(rig, program, requests):
    program.post("/api/games", json={"players": ["Ann", "Bo", "Cy"]})
    rig.tell(DEAL)
    for path, body in requests:
        before = rig.state
        answer = program.post(path, json=body)
        if answer.status_code != 200:
            assert 400 <= answer.status_code < 500
            for_the_page = {"consequences", "since", "revision"} if path == "/ui/do" else set()
            assert answer.json.keys() - for_the_page == {"error"}
            assert (rig.state.revision, rig.state.game) == (before.revision, before.game)
    assert msgspec.json.encode(paired_view(rig.state, ()))
    for path in ("/ui/steps", "/ui/receipts/1", f"/ui/games/{rig.state.game_id}", "/api/record"):
        assert program.get(path).status_code in (200, 404)


@fuzz
@given(
    route=st.sampled_from(
        [
            "/ui/games/{}",
            "/ui/games/1/rounds/{}",
            "/ui/receipts/{}",
            "/ui/pictures/{}",
            "/ui/static/{}",
        ]
    ),
    part=st.integers(0, 10**30).map(str) | st.text(max_size=12) | st.sampled_from(["..%2Fapp.py", "../app.py", "%00"]),
)
def test_any_address(program, route, part):
    answer = program.get(route.format(part))
    assert answer.status_code < 500
    assert answer.is_json
