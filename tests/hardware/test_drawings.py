from hardware.pins import DEFAULT_PINS
from tools.draw_build import drawings, places_mm


def test_the_rig_and_the_light_panel_in_the_build_guide_are_current():
    for path, drawing in drawings().items():
        assert path.read_text(encoding="utf-8") == drawing, "Run python -m tools.draw_build"


def test_the_panel_has_a_place_of_its_own_for_every_part():
    assert set(places_mm()) == set(DEFAULT_PINS)
    assert len(set(places_mm().values())) == len(DEFAULT_PINS)
