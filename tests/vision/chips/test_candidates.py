import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vision.chips.candidates import Candidate, agreed, decide, distinct, likely_radii


def seen(x, score=0.9, radius=10, heaped=0.0):
    return Candidate(x, 0, radius, score, heaped)


def test_two_candidates_of_one_chip_count_once_but_an_overlap_of_a_third_counts_twice():
    assert distinct([seen(2, 0.7), seen(0), seen(11, 0.8)]) == [seen(0), seen(11, 0.8)]


def test_a_chip_that_only_one_look_saw_loses_its_score():
    steady, fleeting = agreed([[seen(0), seen(50)], [seen(2)], [seen(1)]])
    assert (steady.x, steady.score, fleeting.score) == pytest.approx((1, 0.9, 0.3))


def test_many_chips_outvote_one_mug():
    assert likely_radii([seen(0, radius=60), *(seen(100 + 30 * n) for n in range(8))]) == pytest.approx([10])


def test_two_well_supported_sizes_both_get_a_close_look():
    assert likely_radii([seen(0, radius=60), seen(100), seen(130)]) == pytest.approx([10, 60])


def test_faint_marks_count_only_in_the_company_of_a_clear_chip():
    assert decide([seen(0, 0.5)]) == ([], True)
    assert decide([seen(30), seen(0, 0.5)]) == ([seen(30), seen(0, 0.5)], True)


def test_a_faint_mark_of_another_size_is_no_chip():
    assert decide([seen(30), seen(0, 0.5, radius=14)]) == ([seen(30)], True)


def test_what_might_be_a_lone_chip_makes_nought_unsure():
    assert decide([seen(0, 0.7)]) == ([], False)


def test_two_fairly_clear_chips_count_but_leave_doubt():
    assert decide([seen(0, 0.7), seen(30, 0.65)]) == ([seen(0, 0.7), seen(30, 0.65)], False)


def test_one_heaped_chip_makes_the_count_unsure_but_still_counts():
    chips, sure = decide([seen(0), seen(30, heaped=0.9)])
    assert (len(chips), sure) == (2, False)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.builds(seen, st.floats(0, 100), st.floats(0.1, 1)), unique_by=lambda chip: chip.score))
def test_the_order_of_candidates_does_not_matter_and_none_survives_twice(candidates):
    kept = distinct(candidates)
    assert distinct(candidates[::-1]) == kept
    assert distinct(kept + kept) == kept
