"""The console in headless Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from proxy.audit.record import Record
from tests.support import chat
from tests.support.proxies import CARD, EMAIL

MARKUP = "<img src=x><b>bold</b>"
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("the console's browser tests need chromium on PATH")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def visit(browser):
    """Opens the console. A script error, a CSP violation or another host fails the test."""
    pages, problems = [], []

    def visit(proxy, view="", **options):
        page = browser.new_page(**options)
        pages.append(page)
        page.on("pageerror", problems.append)
        page.on("console", lambda line: "status of 4" in line.text or problems.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(proxy.url) or problems.append(sent.url))
        page.goto(f"{proxy.url}/console#{view}")
        return page

    yield visit
    for page in pages:
        page.close()
    assert problems == []


@pytest.fixture
def used(serve, provider):
    """A proxy that has restored one value and refused one call."""
    proxy = serve("billing")
    proxy.post(f"Write to {EMAIL}")

    def file_ticket(received):
        summary = received.json["messages"][-1]["content"]
        return chat.reply(received, calls=[chat.call("file_helpdesk_ticket", {"summary": summary})])

    provider.answer = file_ticket
    assert proxy.post(f"card {CARD}").status_code == 403
    return proxy


def card(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=title))


def test_a_new_server_behind_a_password_says_what_to_do_next(serve, visit):
    page = visit(
        serve(admin_key="sesame"), http_credentials={"username": "a", "password": "sesame"}
    )
    expect(page.get_by_text("No requests in this period")).to_be_visible()


def test_from_the_overview_to_a_denial_and_its_story(used, visit):
    used.state.trail.append([Record("request", "trial", mode="observe", masked={"ssn": 7})])
    page = visit(used)
    expect(page.locator("dd.large")).to_have_text(["3", "2", "1", "1"])
    expect(page.locator(".columns rect")).to_have_count(2)
    expect(page.locator(".notice")).to_contain_text("would have masked 7 values")
    page.get_by_role("link", name="file_helpdesk_ticket.summary").click()
    expect(page.locator(".records tbody tr")).to_have_count(1)
    page.locator(".records a").click()
    expect(page.locator(".steps > li")).to_contain_text(
        ["masked card 1", "card:cc_001 was kept from file_helpdesk_ticket.summary"]
    )


def test_the_trail_pages_and_its_filters_survive_a_reload(used, visit):
    used.state.trail.append([Record("repair", "default", tool="t")] * 130)
    page = visit(used, "audit")
    page.get_by_label("Kind").select_option("repair")
    page.reload()
    page.get_by_role("button", name="Search older records").click()
    expect(page.get_by_role("status")).to_have_text("130 records")
    page.get_by_role("textbox", name="Tool").fill("other")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No records match")).to_be_visible()


def test_the_playground_by_keyboard_shows_text_as_text(serve, visit):
    page = visit(serve("billing"))
    expect(page.get_by_role("heading", name="Overview")).to_be_visible()
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name="Playground")).to_be_focused()
    for _ in range(3):
        page.keyboard.press("Tab")
    page.keyboard.insert_text(f"😀 {MARKUP} card {CARD}")
    page.keyboard.press("Control+Enter")
    expect(card(page, "finds 1 value").locator("mark")).to_have_text(CARD)
    expect(card(page, "The model gets")).to_contain_text(f"{MARKUP} card {{{{card:cc_001:")
    expect(card(page, "Tools get")).to_contain_text("only open_dispute.card")
    expect(card(page, "A reader gets").locator("mark")).to_have_text("**** 5676")
    expect(card(page, "Which line decides")).to_contain_text("billing.yaml:7 types.card.display")
    expect(page.locator("main img, main b")).to_have_count(0)
    assert page.url.endswith("/console#playground")
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0


def test_a_refused_call_a_refused_request_and_broken_arguments(serve, visit):
    page = visit(serve(teams={"a": {"policy": "billing"}, "b": {"policy": "strict"}}), "playground")
    page.get_by_label("Input").select_option("call")
    page.get_by_role("button", name="Use an example").click()
    expect(card(page, "file_helpdesk_ticket gets")).to_contain_text("tool_not_authorized")
    page.get_by_label("Arguments").fill('{"password": "walnut-Heron-52"}')
    page.get_by_label("Team").select_option("b")
    expect(card(page, "The model gets")).to_contain_text("blocked_by_policy")
    page.get_by_label("Arguments").fill("{")
    page.get_by_role("button", name="Explain").click()
    expect(page.get_by_role("alert")).to_contain_text("must be a JSON object")


def test_every_view_fits_a_narrow_dark_window_whatever_the_names(used, visit):
    name = MARKUP + "x" * 90
    used.state.trail.append(
        [
            Record("request", name, name, request_id="r", route=name, masked={name: 1}, added_ms=1),
            Record("denial", name, request_id="r", token=name, destination=name, code=name),
        ]
    )
    page = visit(used, "playground", viewport={"width": 320, "height": 700}, color_scheme="dark")
    page.get_by_label("Text", exact=True).fill(f"{name} {EMAIL}")
    page.keyboard.press("Control+Enter")
    views = {"playground": ".findings", "overview": ".bars", "audit": ".records"}
    for view, content in (views | {"audit/request?id=r": ".steps"}).items():
        page.goto(f"{used.url}/console#{view}")
        expect(page.locator(content).first).to_be_visible()
        expect(page.locator("main")).to_contain_text(MARKUP)
        assert page.evaluate("document.documentElement.scrollWidth") == 320, view
    expect(page.locator("body")).to_have_css("background-color", "rgb(15, 19, 22)")
