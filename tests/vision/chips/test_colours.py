import pytest

from tests.vision.chips.tables import WHITE, lay, table
from vision.chips.candidates import Candidate
from vision.chips.colours import by_colour

CLEAR = [Candidate(x, y, 20, 0.99, 0) for x, y in ((100, 100), (150, 100), (125, 140))]
BETWEEN = Candidate(125, 110, 20, 0.3, 0)
ASIDE = Candidate(300, 200, 20, 0.6, 0)


def counted(image, faint):
    return by_colour(image, [*CLEAR, faint])[-1].score > 0.5


def test_a_faint_chip_under_three_others_counts_if_its_colour_shows_between_them():
    places = [(seen.x, seen.y) for seen in CLEAR]
    assert counted(lay(table(), [(BETWEEN.x, BETWEEN.y), *places]), BETWEEN)
    assert not counted(lay(table(), places), BETWEEN)


def clear_chips(*places):
    return [Candidate(x, y, 20, 0.99, 0) for x, y in places]


def scores_beneath(above, faint, buried=()):
    image = lay(table(), [*buried, *((seen.x, seen.y) for seen in above)])
    return [seen.score for seen in by_colour(image, [*above, *faint])[len(above) :]]


TRIANGLE, LAPPING_PAIR = clear_chips((100, 100), (150, 100), (125, 140)), clear_chips((300, 200), (325, 200))
BURIED = Candidate(125, 112, 20, 0.012, 0)


def test_colour_alone_decides_on_a_chip_that_is_too_deeply_buried_for_the_networks():
    assert scores_beneath(TRIANGLE + LAPPING_PAIR, [BURIED], [(125, 112)])[0] > 0.5
    assert scores_beneath(TRIANGLE + LAPPING_PAIR, [BURIED])[0] < 0.06


def test_where_no_other_chips_overlap_colour_alone_only_casts_doubt():
    assert 0.06 < scores_beneath(TRIANGLE, [BURIED], [(125, 112)])[0] < 0.5


def test_one_buried_chip_is_not_counted_again_from_a_second_sighting():
    above, again = TRIANGLE + LAPPING_PAIR, BURIED._replace(y=99, score=0.011)
    assert [score > 0.5 for score in scores_beneath(above, [BURIED, again], [(125, 105)])] == [True, False]
    assert scores_beneath(above, [again], [(125, 105)])[0] > 0.5


def test_a_faint_ring_through_which_the_table_shows_is_no_chip():
    assert not counted(lay(table(), [(seen.x, seen.y) for seen in CLEAR]), ASIDE)


def test_copper_is_told_from_brown_wood_that_differs_from_it_only_a_little_in_hue():
    wood, copper = (70, 106, 142), (68, 100, 150)
    places, faint = [(seen.x, seen.y) for seen in CLEAR], ASIDE._replace(score=0.1)
    assert counted(lay(table(wood), [(faint.x, faint.y), *places], colour=copper), faint)
    assert not counted(lay(table(wood), places, colour=copper), ASIDE)


def test_a_clear_disc_of_a_colour_that_no_other_chip_has_gains_nothing_by_it():
    disc = ASIDE._replace(score=0.95)
    image = lay(lay(table(), [(seen.x, seen.y) for seen in CLEAR]), [(disc.x, disc.y)], colour=WHITE)
    assert by_colour(image, [*CLEAR, disc])[-1].score == pytest.approx(disc.score)


def test_without_a_clear_chip_colour_says_nothing():
    assert by_colour(table(), [ASIDE]) == [ASIDE]
