"""The console in headless Chromium."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.proxy.chats import AGAIN, GREETING, QUESTION, RIGHT, WRONG
from tests.proxy.upstream import PATIENCE

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")

HTML = '<img src=x onerror="document.title=1"><script>document.title=1</script><b>bold</b>'


def browse(desk, steps, fragment=""):
    """On a thread of its own: Playwright's event loop must not meet pytest-asyncio's."""

    def run():
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-quic"])
            page, errors, addresses = browser.new_page(), [], []
            page.set_default_timeout(PATIENCE * 1000)
            expect.set_options(timeout=PATIENCE * 1000)
            page.on("pageerror", lambda error: errors.append(error))
            page.on("request", lambda request: addresses.append(request.url))
            page.goto(f"{desk.running.ops_url}/{fragment}")
            steps(page)
            assert errors == []
            assert [each for each in addresses if desk.running.ops_url not in each] == []

    with ThreadPoolExecutor() as pool:
        pool.submit(run).result()


def test_a_verdict_with_html_is_read_as_text_marked_and_exported(start):
    desk = start(mode="repair")
    history = [{"role": "user", "content": HTML}, QUESTION, {"role": "assistant", "content": RIGHT}, AGAIN]
    desk.upstream.script(f"{WRONG}\n\n`{HTML}`")
    request_id = desk.chat(RIGHT, history, session=HTML, model=HTML)
    desk.upstream.script(WRONG)
    desk.chat(RIGHT)

    def steps(page):
        page.locator(".row", has_text=HTML).click()
        detail = page.locator("#detail")
        expect(detail.locator(".message.user").first).to_contain_text(HTML)
        expect(detail.locator("mark")).to_have_text([RIGHT, WRONG])
        expect(detail.locator(".pair > .message .text")).to_have_text([f"{WRONG}\n\n`{HTML}`", RIGHT])
        detail.get_by_text("This session's commitments").click()
        expect(detail.locator("tr.standing").first).to_contain_text(RIGHT)
        assert page.locator("main img, main script, main b").count() == 0
        assert page.title() == "Keepword"
        assert "token" not in page.url

        page.get_by_role("button", name="False alarm").click()
        expect(page.get_by_role("button", name="False alarm")).to_have_attribute("aria-pressed", "true")
        expect(page.locator(".row", has_text=HTML)).to_contain_text("false alarm")
        with page.expect_download() as download:
            page.get_by_role("button", name="Export labels").click()
        case = json.loads(download.value.path().read_text())
        assert (case["messages"][0]["content"], case["labels"]) == (HTML, {"4": False})

    browse(desk, steps, f"#token={desk.operator.config.token}")
    assert desk.feed(labelled=True) == [request_id]


def test_signing_in_searching_the_keys_and_erasing(desk):
    passed = desk.chat(GREETING)
    desk.chat(WRONG, session="older")
    newer = desk.chat(WRONG, session="newer")

    def steps(page):
        for token in ("wrong", desk.operator.config.token):
            expect(page.locator("#refused")).to_be_visible(visible=token != "wrong")
            page.get_by_label("Token").fill(token)
            page.keyboard.press("Enter")
        expect(page.locator("#caption")).to_contain_text("2 of 3")
        expect(page.locator(".facts")).to_contain_text("newer")
        page.keyboard.press("r")
        expect(page.locator(".row").first).to_contain_text("right")
        page.keyboard.press("j")
        expect(page.locator(".facts")).to_contain_text("older")
        page.once("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Erase this session").click()
        expect(page.locator(".row")).to_have_count(1)
        page.get_by_label("Search").fill(passed)
        expect(page.locator(".row")).to_contain_text(GREETING)

    browse(desk, steps)
    assert desk.feed() == [newer, passed]
    assert desk.feed(labelled=True) == [newer]
