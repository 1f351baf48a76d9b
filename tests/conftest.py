"""A real Chromium, for any test that looks at the page."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")
QUIET_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
EXPECTED_NOISE = ("Failed to load resource", "net::ERR_")  # refusals and lost connections, which the page handles


@pytest.fixture(scope="session")
def browser():
    path = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if path is None:
        pytest.fail("The page's tests need Chromium on PATH. On Debian: sudo apt install chromium", pytrace=False)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET_FLAGS)


@pytest.fixture
def open_page(browser):
    """Each page is a separate phone, with its own cookies. A script error or a blocked resource fails the test."""
    phones, errors = [], []

    def note(message):
        if message.type == "error" and not any(noise in message.text for noise in EXPECTED_NOISE):
            errors.append(message.text)

    def open_page(url, width=360, height=740, dark=False):
        phone = browser.new_context(
            viewport={"width": width, "height": height},
            color_scheme="dark" if dark else "light",
            reduced_motion="reduce",
        )
        phones.append(phone)
        page = phone.new_page()
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on("console", note)
        page.goto(url)
        return page

    yield open_page
    for phone in phones:
        phone.close()
    assert errors == []
