from tests.vision.chips.tables import lay, table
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


def test_colour_alone_decides_on_a_chip_that_is_too_deeply_buried_for_the_networks():
    above = [Candidate(x, y, 20, 0.99, 0) for x, y in ((102, 100), (148, 100), (125, 137))]
    places, buried = [(seen.x, seen.y) for seen in above], Candidate(125, 112, 20, 0.012, 0)
    assert by_colour(lay(table(), [(buried.x, buried.y), *places]), [*above, buried])[-1].score > 0.5
    assert by_colour(lay(table(), places), [*above, buried])[-1].score < 0.06


def test_a_faint_ring_through_which_the_table_shows_is_no_chip():
    assert not counted(lay(table(), [(seen.x, seen.y) for seen in CLEAR]), ASIDE)


def test_copper_is_told_from_brown_wood_that_differs_from_it_only_a_little_in_hue():
    wood, copper = (70, 106, 142), (68, 100, 150)
    places, faint = [(seen.x, seen.y) for seen in CLEAR], ASIDE._replace(score=0.1)
    assert counted(lay(table(wood), [(faint.x, faint.y), *places], colour=copper), faint)
    assert not counted(lay(table(wood), places, colour=copper), ASIDE)


def test_without_a_clear_chip_colour_says_nothing():
    assert by_colour(table(), [ASIDE]) == [ASIDE]
