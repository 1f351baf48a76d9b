import pytest

from engine import format_line, parse_line
from tests.engine.table import DEAL, faults, pile, table


def test_a_tucked_card_is_flagged_and_lies_underneath_once_it_stands():
    log = table(f"{DEAL}; play 8S N under")
    assert (faults(log), pile(log, "N")) == (["no_tucking"], "7H")
    assert pile(table(f"{DEAL}; play 8S N under; allow"), "N") == "8S 7H"


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("play 8S N under", []),
        ("play 8D N under", ["no_tucking"]),
        ("play 6S N under", ["no_tucking"]),
        ("play KS W under", ["king_belongs_in_stall"]),
        ("play KS NE; play QH NE under", ["no_tucking"]),
    ],
)
def test_the_house_option_allows_only_a_card_that_fits_under_a_slot(lines, expected):
    assert faults(table(f"{DEAL}; {lines}", tuck_under="yes")) == expected


@pytest.mark.parametrize("line", ["play 8S N under", "play 8S N by Under", "play 8S N under by Bo"])
def test_the_line_reads_back_as_it_was_written(line):
    assert format_line(parse_line(line)) == line
