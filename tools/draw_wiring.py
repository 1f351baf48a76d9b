"""Draws the build guide's wiring diagrams from the default pin map. Run it after changing a pin."""

from collections.abc import Iterator
from pathlib import Path

from gpiozero.pins import PinInfo
from gpiozero.pins.mock import MockFactory

from hardware.pins import AMBER, BUTTONS, BUZZER, GREEN, LED_OHMS, PILE_LAMPS, SEATS, Tier, Wiring

FOLDER = Path(__file__).parent.parent / "docs" / "images"
WIDTH, MIDDLE, TOP, ROW, ROWS = 900, 450, 90, 32, 20
BOTTOM = TOP + ROW * ROWS
# Distances outward from the header's middle.
PIN, WIRE, RESISTOR, PART, GROUND, LABEL = 16, 32, 130, 235, 285, 310
COLOURS = {GREEN: "#1a9641", AMBER: "#f5a300", **dict.fromkeys(SEATS, "#ffe84d")}
RED_LED, INK, FAINT = "#d7191c", "#222", "#777"
LEGEND = (
    "An LED's long leg goes to the resistor. Every ground sign goes to one rail, wired to any black pin.",
    "Seen from above, with the header at the top right of the board and the USB sockets towards you.",
)


def text(x: float, y: float, words: str, anchor: str = "middle", size: int = 13, fill: str = INK) -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" font-size="{size}" fill="{fill}">{words}</text>'


def path(steps: str, fill: str = "none") -> str:
    return f'<path d="{steps}" fill="{fill}" stroke="{INK}" stroke-width="1.5"/>'


def circle(x: float, y: float, radius: float, fill: str) -> str:
    return f'<circle cx="{x:g}" cy="{y:g}" r="{radius:g}" fill="{fill}" stroke="{INK}"/>'


def resistor(x: int, y: int, value: str) -> str:
    return path(f"M{x - 26} {y - 9}h52v18h-52z", "#f3e2c0") + text(x, y + 4, value, size=12)


def ground(x: int, y: int) -> str:
    return path(f"M{x} {y}v6m-9 0h18m-15 4h12m-9 4h6")


def caption(name: str) -> str:
    if name in PILE_LAMPS:
        return f"pile {name}"
    return name.replace("seat", "seat ").replace("_", " ") + (" button" if name in BUTTONS else "")


def circuit(name: str, side: int, y: int) -> Iterator[str]:
    """`side` is -1 to the left of the header and 1 to its right."""
    start, middle, part, end, label = (MIDDLE + side * x for x in (WIRE, RESISTOR + 30, PART, GROUND, LABEL))
    yield text(label, y + 5, caption(name) + (" (below)" if name == BUZZER else ""), "start" if side > 0 else "end", 15)
    if name == BUZZER:
        yield path(f"M{start} {y}H{end}l{-8 * side} -5m0 10l{8 * side} -5")
        return
    if name in BUTTONS:
        yield path(f"M{start} {y}H{part - 12 * side}m{24 * side} 0H{end}M{part - 14} {y - 8}h28m-14 0v-7")
        yield circle(part - 12, y, 2.5, INK) + circle(part + 12, y, 2.5, INK)
    else:
        yield path(f"M{start} {y}H{end}") + resistor(middle, y, f"{LED_OHMS} Ω")
        yield path(f"M{part - 9 * side} {y - 10}v20l{18 * side} -10zm{18 * side} 0v20", COLOURS.get(name, RED_LED))
    yield ground(end, y)


def header_pin(pin: PinInfo, part: str | None, tier: Tier) -> Iterator[str]:
    side, y = (-1 if pin.col == 1 else 1), TOP + ROW * (pin.row - 1) + ROW // 2
    powers_buzzer = pin.number == 2 and BUZZER in tier.parts
    fill = INK if pin.name == "GND" else "#ffd27f" if part or powers_buzzer else "white"
    yield circle(MIDDLE + side * PIN, y, 12, fill)
    yield text(MIDDLE + side * PIN, y + 4, str(pin.number), size=12, fill="white" if fill == INK else INK)
    anchor, colour = "start" if side > 0 else "end", INK if fill != "white" else FAINT
    yield text(MIDDLE + side * (WIRE + 8), y + (-4 if part else 4), pin.name, anchor, 12, colour)
    if part:
        yield from circuit(part, side, y)


def buzzer_circuit(gpio: int, y: int) -> Iterator[str]:
    yield text(190, y + 5, f"GPIO{gpio}", "end", 15)
    yield circle(390, y, 24, "white") + path(f"M200 {y}H380m0 -14v28m0 -20l20 -12v-22H640M380 {y + 6}l20 12v16")
    yield path(f"M400 {y + 18}l-9 -1l4 -7z", INK) + ground(400, y + 34) + resistor(275, y, "4.7 kΩ")
    yield text(425, y + 5, "NPN transistor, such as a BC337: base left, emitter down", "start")
    yield circle(520, y - 40, 24, "#ddd") + text(520, y - 36, "buzzer", size=12)
    yield (
        text(484, y - 46, "−", size=16) + text(556, y - 46, "+", size=16) + text(650, y - 35, "5V (pin 2)", "start", 15)
    )


def diagram(tier: Tier) -> str:
    parts = {f"GPIO{pin}": name for name, pin in Wiring(tier).in_use.items()}
    title = {Tier.THREE: "Three lights", Tier.FULL: "The full set"}[tier]
    shapes = [text(MIDDLE, 32, title, size=22), text(MIDDLE, TOP - 12, "the end away from the USB sockets", fill=FAINT)]
    shapes.append(path(f"M{MIDDLE - WIRE} {TOP}h{2 * WIRE}V{BOTTOM}h{-2 * WIRE}z", "#e4eee4"))
    for pin in MockFactory().board_info.headers["J8"].pins.values():
        shapes += header_pin(pin, parts.get(pin.name), tier)
    shapes += [text(MIDDLE, BOTTOM + 30 + 20 * line, words) for line, words in enumerate(LEGEND)]
    height = BOTTOM + 70
    if BUZZER in tier.parts:
        shapes += buzzer_circuit(Wiring().pins[BUZZER], height + 75)
        height += 145
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif">',
            f"<title>Wiring: {title}</title>",
            f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
            *shapes,
            "</svg>\n",
        ]
    )


def diagrams() -> dict[Path, str]:
    return {FOLDER / f"wiring-{tier}.svg": diagram(tier) for tier in (Tier.THREE, Tier.FULL)}


if __name__ == "__main__":
    for file, drawing in diagrams().items():
        file.write_text(drawing, encoding="utf-8")
        print(file)
