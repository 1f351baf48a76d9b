"""Every screen and sheet, for accessibility, fit and weight."""

import pytest
from axe_playwright_python.base import AXE_SCRIPT

from tests.webui.browser.tour import begin, dismiss, shows, tap_start, tour, visit

SERIOUS_FAULTS = """async () => {
    const { violations } = await axe.run(document, { resultTypes: ["violations"], preload: false });
    return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 120)}`);
}"""
SMALL_TARGETS = """() => [...document.querySelectorAll("a, button, input")]
    .filter((target) => Math.min(target.offsetWidth, target.offsetHeight) < 44)
    .map((target) => `too small: ${target.outerHTML.slice(0, 120)}`)"""
OVERFLOW = """() => [document.documentElement, document.querySelector("dialog")]
    .filter((box) => box.scrollWidth > box.clientWidth)
    .map((box) => `scrolls sideways: ${box.tagName}`)"""
BROKEN_WORDS = """() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range(), broken = [];
    while (texts.nextNode()) {
        const node = texts.currentNode;
        if (node.parentElement.closest(".unseen, .address")) continue;
        for (const { 0: word, index } of node.data.matchAll(/[\\p{L}\\d]{2,}/gu)) {
            range.setStart(node, index);
            range.setEnd(node, index + word.length);
            if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) broken.push(`broken: ${word}`);
        }
    }
    return broken;
}"""
CHECKS = (SERIOUS_FAULTS, SMALL_TARGETS, OVERFLOW, BROKEN_WORDS)
FIRST_LOAD = """() => [...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")]
    .map(({ name, transferSize }) => [name, transferSize])"""


@pytest.mark.parametrize("screen", [(320, 640, False), (1280, 720, True)], ids=["light phone", "dark television"])
def test_no_screen_has_a_serious_fault_a_small_target_a_broken_word_or_sideways_scrolling(filmed, open_page, screen):
    page = open_page(filmed.site.join_url, *screen)
    faults = {}
    for name in tour(page, filmed):
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE_SCRIPT)
        faults[name] = [fault for check in CHECKS for fault in page.evaluate(check)]
    assert {name: found for name, found in faults.items() if found} == {}


def test_the_first_load_is_under_150_kb_and_all_from_the_table(evening, open_page):
    evening.start("deal KH QS JC 4D")
    page = open_page(evening.site.join_url)
    shows(page, "Ann's turn")
    page.wait_for_function(
        "() => performance.getEntriesByType('resource').some(({ name }) => name.includes('art.svg'))"
    )
    loaded = page.evaluate(FIRST_LOAD)
    assert all(name.startswith(evening.site.url) for name, _ in loaded)
    assert 10_000 < sum(size for _, size in loaded) < 150_000


def test_long_names_break_nowhere_on_the_narrowest_phone(evening, open_phone):
    page = open_phone(evening, 320, 640)
    names = ("Christopher", "Grandmother", "Maximiliana", "Bartholomew", "Wolfeschlegel")
    faults = {}

    def check(name):
        faults[name] = [fault for check in (SMALL_TARGETS, OVERFLOW, BROKEN_WORDS) for fault in page.evaluate(check)]

    begin(page, evening, "deal 7H 9S 2C 4D", "draw", "out Grandmother", players=names)
    shows(page, "Took the pot")
    check("receipt")
    for taps in (["Result"], ["More", "Someone joins"], ["More", "Someone leaves"], ["Wolfeschlegel"]):
        for words in taps:
            tap_start(page, words)
        check(taps[-1])
        dismiss(page)
    for route, text in {"seat": "Turn it", "new": "Which rules?", "game/1": "The score by round"}.items():
        visit(page, route, text)
        check(route)
    assert {name: found for name, found in faults.items() if found} == {}
