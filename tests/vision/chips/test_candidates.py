import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vision.chips.candidates import Candidate, agreed, decide, distinct, is_print, likely_radii


def seen(x, score=0.99, radius=10, heaped=0.0):
    return Candidate(x, 0, radius, score, heaped)


CLEAR_CHIPS = [seen(30 * number) for number in range(1, 9)]


def test_two_candidates_of_one_chip_count_once_but_an_overlap_of_a_third_counts_twice():
    assert distinct([seen(2, 0.7), seen(0), seen(11, 0.8)]) == [seen(0), seen(11, 0.8)]


def test_a_chip_that_only_one_look_saw_loses_its_score():
    steady, fleeting = agreed([[seen(0), seen(50)], [seen(2)], [seen(1)]])
    assert (steady.x, steady.score, fleeting.score) == pytest.approx((1, 0.99, 0.33))


def test_many_chips_outvote_one_mug():
    assert likely_radii([seen(0, radius=60), *(seen(100 + 30 * n) for n in range(8))]) == pytest.approx([10])


def test_two_well_supported_sizes_both_get_a_close_look():
    assert likely_radii([seen(0, radius=60), seen(100), seen(130)]) == pytest.approx([10, 60])


def test_faint_marks_count_only_in_the_company_of_a_clear_chip_and_leave_doubt():
    assert decide([seen(0, 0.6)]) == ([], [seen(0, 0.6)])
    assert decide([seen(30), seen(0, 0.6)]) == ([seen(30), seen(0, 0.6)], [seen(0, 0.6)])


def test_two_faint_marks_count_by_themselves_but_not_among_many_fainter_ones():
    pair = [seen(0, 0.7), seen(30, 0.65)]
    assert decide(pair) == (pair, pair)
    assert decide([*pair, *(seen(60 + 30 * number, 0.2) for number in range(5))]) == ([], pair)


def test_a_clear_mark_among_very_many_faint_ones_is_print_unless_it_is_certain():
    faint = [seen(30 * number, 0.3) for number in range(1, 30)]
    assert is_print([seen(0, 0.95), *faint])
    assert not is_print([seen(0, 0.999), *faint])
    assert not is_print([seen(0, 0.95), *faint[:5]])


def test_a_mark_that_just_failed_leaves_doubt_and_a_hopeless_one_none():
    assert decide([*CLEAR_CHIPS, seen(0, 0.4), seen(300, 0.01)]) == (CLEAR_CHIPS, [seen(0, 0.4)])
    assert decide([seen(0, 0.01)]) == ([], [])


def test_a_faint_mark_of_another_size_is_no_chip():
    assert decide([*CLEAR_CHIPS, seen(0, 0.6, radius=14)])[0] == CLEAR_CHIPS


def test_one_heaped_chip_leaves_doubt_but_still_counts():
    chips = [seen(0), seen(30, heaped=0.9)]
    assert decide(chips) == (chips, chips[1:])


def test_two_chips_of_which_one_hides_half_of_the_other_leave_doubt():
    chips = [seen(0), seen(7), seen(40)]
    assert decide(chips) == (chips, chips[:2])


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.builds(seen, st.floats(0, 100), st.floats(0.1, 1)), unique_by=lambda chip: chip.score))
def test_the_order_of_candidates_does_not_matter_and_none_survives_twice(candidates):
    kept = distinct(candidates)
    assert distinct(candidates[::-1]) == kept
    assert distinct(kept + kept) == kept
