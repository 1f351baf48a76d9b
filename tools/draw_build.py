"""Draws the build guide's picture of the rig, and its printable light panel from the default pin map.

Run `python -m tools.draw_build` after changing a pin.
"""

import math
from collections.abc import Iterator
from pathlib import Path

from gpiozero.pins.mock import MockFactory

from hardware.pins import BUTTONS, BUZZER, DEFAULT_PINS, LAMPS, PILE_LAMPS, SEATS, TRAFFIC
from tools.draw_wiring import COLOURS, FAINT, FOLDER, INK, RED_LED, caption, circle, path, text

UNITS_PER_MM = 4  # of the panel
PANEL_MM = (180, 240)  # fits both A4 and Letter
LED_MM, BUTTON_MM, BUZZER_MM, RULER_MM = 5, 7, 12, 50
COMPASS_CENTRE_MM, COMPASS_RADIUS_MM = (90, 105), 42
UNITS_PER_CM = 5  # of the rig
LENS_HEIGHT_CM, SQUARE_CM, ARM_REACH_CM = 85, 60, 50
WOOD, METAL, BEAM = "#d9b382", "#888", "#fff6d5"


def svg(title: str, width: float, height: float, shapes: list[str], size: str = "") -> str:
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg"{size} viewBox="0 0 {width} {height}" font-family="sans-serif">',
            f"<title>{title}</title>",
            f'<rect width="{width}" height="{height}" fill="white"/>',
            *shapes,
            "</svg>\n",
        ]
    )


def box(x: float, y: float, width: float, height: float, fill: str) -> str:
    return path(f"M{x:g} {y:g}h{width:g}v{height:g}h{-width:g}z", fill)


def places_mm() -> dict[str, tuple[float, float]]:
    """The piles' lights stand as the piles do on the table."""
    (x, y), middle = COMPASS_CENTRE_MM, PANEL_MM[0] / 2
    places = {name: (middle + 36 * (n - 1), 32.0) for n, name in enumerate(TRAFFIC)}
    for n, name in enumerate(PILE_LAMPS):
        angle = math.tau * n / len(PILE_LAMPS)
        places[name] = (round(x + COMPASS_RADIUS_MM * math.sin(angle)), round(y - COMPASS_RADIUS_MM * math.cos(angle)))
    places |= {name: (middle + 28 * (n - (len(SEATS) - 1) / 2), 174.0) for n, name in enumerate(SEATS)}
    return places | {name: (middle + 50 * (n - 1), 203.0) for n, name in enumerate((BUTTONS[0], BUZZER, BUTTONS[1]))}


def hole(name: str, x_mm: float, y_mm: float, header_pin: int) -> Iterator[str]:
    across = LED_MM if name in LAMPS else BUZZER_MM if name == BUZZER else BUTTON_MM
    x, y, radius = x_mm * UNITS_PER_MM, y_mm * UNITS_PER_MM, across * UNITS_PER_MM / 2
    yield circle(x, y, radius, COLOURS.get(name, RED_LED) if name in LAMPS else "#ddd")
    yield text(x, y + radius + 20, caption(name), size=17)
    yield text(x, y + radius + 35, f"pin {header_pin} · GPIO{DEFAULT_PINS[name]}", size=11, fill=FAINT)


def light_panel() -> str:
    width, height = (side * UNITS_PER_MM for side in PANEL_MM)
    header = {pin.name: pin.number for pin in MockFactory().board_info.headers["J8"].pins.values()}
    x, y = (side * UNITS_PER_MM for side in COMPASS_CENTRE_MM)
    shapes = [box(2, 2, width - 4, height - 4, "none"), text(width / 2, 64, "Kings in the Corner", size=34)]
    shapes += [box(x - 30, y - 42, 60, 84, "#e4eee4"), text(x, y + 5, "stock", size=15)]
    for name, place in places_mm().items():
        shapes += hole(name, *place, header[f"GPIO{DEFAULT_PINS[name]}"])
    shapes.append(path(f"M40 {height - 40}v8h{RULER_MM * UNITS_PER_MM}v-8"))
    shapes.append(text(260, height - 30, f"Printed at 100%, this line is {RULER_MM} mm long.", "start", fill=FAINT))
    return svg("The light panel", width, height, shapes, ' width="{}mm" height="{}mm"'.format(*PANEL_MM))


def rig() -> str:
    """From the side, to scale, for a Camera Module 3 over a plain table."""
    middle, top, pole = 450, 560, 450 - ARM_REACH_CM * UNITS_PER_CM
    lens, half = top - LENS_HEIGHT_CM * UNITS_PER_CM, SQUARE_CM * UNITS_PER_CM // 2
    beam = f'<path d="M{middle} {lens}L{middle + half + 9} {top}H{middle - half - 9}z" fill="{BEAM}"/>'
    table = [box(pole - 10, top, 560, 18, WOOD), box(pole + 50, top + 18, 18, 90, WOOD)]
    table.append(box(pole + 472, top + 18, 18, 90, WOOD))
    cards = [box(middle - 22 + 58 * n, top - 4 - 8 * (n == 0), 44, 4 + 8 * (n == 0), "white") for n in range(-2, 3)]
    arm = [
        path(f"M{pole + 22} {top}v-10h-44v40h44v-12h-32v-18z", METAL),
        box(pole - 5, lens - 36, 10, top - lens + 26, METAL),
        box(pole - 5, lens - 44, middle - pole + 15, 10, METAL),
        box(middle - 16, lens - 34, 32, 26, "#14684a"),
        box(middle - 6, lens - 8, 12, 8, INK),
    ]
    pi = [
        path(f"M{middle - 16} {lens - 27}H{pole + 12}V{lens + 200}h6V{lens - 21}H{middle - 16}z", "#f5a300"),
        box(pole + 5, lens + 200, 24, 48, "#1a9641"),
        path(f"M{pole + 12} {lens + 248}V{top - 70}q0 20 -40 30t-40 60V{top + 108}"),
        path(f"M{pole + 22} {lens + 248}V{top - 40}q0 20 20 28"),
        path(f"M{pole + 34} {top}l14 -44l26 44z", "white"),
        *(
            circle(pole + 55 + 6 * n, top - 34 + 11 * n, 3.5, COLOURS.get(name, RED_LED))
            for n, name in enumerate(TRAFFIC)
        ),
    ]
    lamp = [path(f"M820 {top + 108}V270M795 {top + 108}h50"), path("M800 230h40l18 40h-76z", "#ffe84d")]
    measures = [
        path(f"M{middle + 190} {lens}h20m-10 0V{top}M{middle - half} {top + 30}v16m0 -8h{2 * half}m0 -8v16"),
        text(middle + 208, lens + 220, f"{LENS_HEIGHT_CM} cm", "start", 17),
        text(middle, top + 60, f"a {SQUARE_CM} cm square, with the stock in its middle", size=15),
    ]
    labels = [
        text(middle, 36, "The rig, seen from the side", size=22),
        text(middle + 28, lens - 16, "camera, pointing straight down", "start", 15),
        text(pole + 30, lens + 4, "ribbon cable", "start", 15),
        text(pole - 16, lens + 230, "Pi, tied to the arm", "end", 15),
        text(pole - 16, lens + 80, "arm", "end", 15),
        text(pole + 30, top - 76, "lights, if", "start", 15),
        text(pole + 30, top - 58, "you have them", "start", 15),
        text(pole - 80, top + 16, "clamp", "end", 15),
        path(f"M{pole - 76} {top + 11}h52"),
        text(pole - 76, top + 100, "to the socket", "end", 15),
        text(820, 214, "lamp, to one side", size=15),
    ]
    return svg("The rig", 900, top + 120, [beam, *table, *cards, *arm, *pi, *lamp, *measures, *labels])


def drawings() -> dict[Path, str]:
    return {FOLDER / "rig.svg": rig(), FOLDER / "light-panel.svg": light_panel()}


if __name__ == "__main__":
    for file, drawing in drawings().items():
        file.write_text(drawing, encoding="utf-8")
        print(file)
