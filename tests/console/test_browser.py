"""The console in headless Chromium."""

import json
import re
import shutil
import time
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect, sync_playwright

from proxy.audit.record import Record
from tests.support import chat
from tests.support.proxies import CARD, EMAIL, eventually, keyed_teams
from tests.support.reverse_proxy import behind_a_prefix
from tests.support.storage import DAY, append_aged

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

    def visit(proxy, view="", url=None, **options):
        url = url or proxy.url
        page = browser.new_page(**options)
        pages.append(page)
        page.on("pageerror", problems.append)
        page.on("console", lambda line: "status of 4" in line.text or problems.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(url) or problems.append(sent.url))
        page.goto(f"{url}/console#{view}")
        return page

    yield visit
    for page in pages:
        page.close()
    assert problems == []


def file_ticket(received):
    summary = received.tokens[0]
    return chat.reply(received, calls=[chat.call("file_helpdesk_ticket", {"summary": summary})])


def refused_call(proxy, provider, text=f"card {CARD}"):
    provider.answer = file_ticket
    reply = proxy.post(text)
    provider.answer = chat.echo
    assert reply.status_code == 403
    return reply


@pytest.fixture
def used(serve, provider):
    """A proxy that has restored one value and refused one call."""
    proxy = serve("billing")
    proxy.post(f"Write to {EMAIL}")
    refused_call(proxy, provider)
    return proxy


def card(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=title))


def rows(page):
    return page.locator(".records tbody tr")


def story_of(reply):
    return f"audit/request?id={reply.headers['x-coatcheck-request-id']}"


def go(page, view):
    page.evaluate("view => { location.hash = view; }", view)


def open_tab(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()


def explain_text(page, text):
    page.get_by_label("Text", exact=True).fill(text)
    page.keyboard.press("Control+Enter")


def edit_policy(proxy, text):
    loads = len(proxy.records("policy_load"))
    (proxy.config_path.parent / "policies" / "own.yaml").write_text(text)
    eventually(lambda: len(proxy.records("policy_load")) > loads)


def test_a_refused_call_has_its_policy_its_advice_and_its_case_in_the_playground(
    serve, provider, visit
):
    proxy = serve("billing")
    reply = refused_call(proxy, provider, json.dumps({"name": CARD}))
    advice = reply.json()["error"]["message"].replace("`", "")
    page = visit(proxy, story_of(reply))

    expect(page.locator(".facts")).to_contain_text("Policybilling")
    denial = page.locator(".steps > li").last
    expect(denial).to_contain_text(
        "person:p_001 (also of type card) was kept from argument summary "
        "of tool file_helpdesk_ticket"
    )
    expect(denial.locator(".notice")).to_have_text(advice)
    page.get_by_role("link", name="Open this case in the playground").click()
    expect(card(page, "file_helpdesk_ticket gets")).to_contain_text(advice)


def test_an_observed_request_is_never_said_to_be_masked_or_refused(serve, provider, visit):
    proxy = serve({"mode": "observe"}, limits={"body_size": 2000})
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    content = [{"type": "text", "text": f"card {CARD}"}, image]
    provider.answer = lambda received: chat.reply(received, "Done.")
    proxy.post(f"Write to {EMAIL}")
    assert proxy.post({"model": "m", "messages": [chat.user(content)]}).status_code == 200
    assert proxy.post("a" * 3000).status_code == 413
    page = visit(proxy)

    expect(page.locator(".observed .notice")).to_contain_text("sent 2 requests unmasked")
    expect(page.locator(".observed .bars li")).to_have_text(["email1", "card1", "model1"])
    open_tab(page, "Audit trail")
    page.get_by_label("Mode").select_option("observe")
    expect(rows(page)).to_contain_text(
        [
            "Enforcing would have refused the request",
            "Sent unmasked, with card 1; enforcing would have refused it",
            "Sent unmasked; enforcing would have masked email 1",
        ]
    )
    rows(page).first.get_by_role("link").click()
    expect(page.locator(".steps .notice")).to_contain_text("Enforcing would have answered: ")
    page.go_back()
    page.get_by_label("Mode").select_option("enforce")
    expect(rows(page)).to_contain_text(["refused, and nothing was sent · request_too_large"])
    expect(rows(page)).to_have_count(1)


def test_an_edit_of_the_policy_shows_without_a_reload(serve, visit):
    proxy = serve({"mode": "enforce"})
    page = visit(proxy)
    expect(card(page, "Teams")).to_contain_text("own")

    edit_policy(proxy, "extends: default\nmode: observe\n")
    page.get_by_role("button", name="Refresh").click()
    expect(card(page, "Teams").locator(".badge")).to_have_text("observe")
    open_tab(page, "Audit trail")
    expect(rows(page)).to_contain_text(["loaded, in observe mode", "loaded, in enforce mode"])

    open_tab(page, "Playground")
    edit_policy(proxy, "extends: default\ntypes:\n  crad: {model: block}\n")
    explain_text(page, f"card {CARD}")
    for tab in ("Playground", "Overview", "Audit trail"):
        open_tab(page, tab)
        expect(page.locator("#notices")).to_contain_text(re.compile("own.yaml:3: .*'card'"))

    edit_policy(proxy, "extends: default\ntypes:\n  card: {model: block}\n")
    open_tab(page, "Playground")
    expect(page.locator("#notices")).to_be_empty()
    expect(page.locator(".stale")).to_be_visible()


def test_the_playground_shows_withheld_fields_hints_and_the_note(serve, visit):
    page = visit(serve({"extends": "billing", "tokens": {"hints": ["gender"]}}), "playground")
    explain_text(page, '{"name":"Sunny Day","cvv":"123","subject":"refund for Sunny Day"}')
    given = card(page, "hides 1 value, withholds 1")
    expect(given.locator("mark")).to_have_text(["Sunny Day", "123", "Sunny Day"])
    model = card(page, "The model gets")
    expect(model.locator("mark")).to_have_text([re.compile("person:p_001")] * 2)
    expect(model).to_contain_text('"withheld_fields": ["cvv"]')
    expect(model).to_contain_text("replaced by placeholders")
    expect(page.locator(".stale")).to_be_hidden()

    page.get_by_label("Text", exact=True).fill("Dear Mrs Ida Roos,")
    expect(page.locator(".stale")).to_be_visible()
    page.keyboard.press("Control+Enter")
    expect(model).to_contain_text(re.compile(r"About {{person:p_001:\w+}}: gender=female"))
    expect(page.locator(".stale")).to_be_hidden()

    note = {"name": "note.txt", "mimeType": "text/plain", "buffer": EMAIL.encode()}
    page.get_by_label("File").set_input_files(note)
    expect(model).to_contain_text("{{email:e_001:")


def test_every_type_has_its_count_and_every_figure_leads_to_its_own_records(serve, visit):
    proxy = serve()
    types = ["person", "email", "phone", "address", "ip", "dob", "card", "secret"]
    proxy.state.trail.append(
        [
            *(Record("request", "a", masked={name: 8 - at}) for at, name in enumerate(types)),
            Record("request", "a", tokens=[("card:cc_001", "f")]),  # carried, but not masked
            Record("request", "a", mode="observe", masked={"card": 1}),
            *[Record("denial", "a", tool="pay", destination="pay.note")] * 2,
            Record("denial", "a", tool="pay", destination="pay.note", mode="observe"),
            *(Record("denial", "b", tool="t", destination=f"t.k{n}") for n in range(30)),
        ]
    )
    page = visit(proxy)
    masked, denials = card(page, "Values masked"), card(page, "Denials, by")
    expect(masked.locator("li")).to_have_text([f"{t}{8 - at}" for at, t in enumerate(types)])
    denials.get_by_text("7 more").click()
    expect(denials.locator("li:visible")).to_have_count(31)

    observed = page.locator(".observed")
    for link, count in (
        (masked.get_by_role("link", name="card"), 1),
        (denials.get_by_role("link", name="pay.note"), 2),
        (observed.get_by_role("link", name="pay.note"), 1),
        (observed.get_by_role("link", name="card"), 1),
        (page.locator("dd.large").get_by_role("link", name="10"), 10),
        (page.locator("dd.large").get_by_role("link", name="32"), 32),
        (card(page, "Teams").get_by_role("link", name="30"), 30),
    ):
        link.click()
        expect(rows(page)).to_have_count(count)
        page.go_back()


def test_a_range_of_dates_is_fixed_in_the_link(serve, visit):
    proxy = serve()
    for moment in ("11-30T23:59", "12-01T00:01", "12-02T23:59", "12-03T00:01"):
        age = time.time() - datetime.fromisoformat(f"2025-{moment}").replace(tzinfo=UTC).timestamp()
        append_aged(proxy.state.trail, [Record("request", "a", masked={"ip": 1})], age / DAY)
    proxy.state.trail.append([Record("request", "a")])
    page = visit(proxy)
    page.get_by_label("Period").select_option("Between dates")
    page.get_by_label("First day").fill("2025-12-01")
    page.get_by_label("Last day").fill("2025-12-02")
    assert page.url.endswith("#overview?since=2025-12-01&until=2025-12-03")

    page.reload()
    expect(page.get_by_label("Last day")).to_have_value("2025-12-02")
    expect(page.locator(".columns rect")).to_have_count(2)
    page.locator("dd.large").get_by_role("link", name="2").click()
    expect(rows(page)).to_contain_text(["2025-12-02 23:59", "2025-12-01 00:01"])
    expect(rows(page)).to_have_count(2)


def test_going_back_keeps_filters_place_focus_team_and_text(serve, visit):
    proxy = serve(teams={"a": {}, "b": {}})
    proxy.state.trail.append(
        [Record("repair", "a", request_id=f"r{n}", types=("iban",)) for n in range(130)]
    )
    page = visit(proxy, "audit")
    page.get_by_label("Type").select_option("iban")
    page.reload()
    page.get_by_role("button", name="Show older records").press("Enter")
    expect(page.get_by_role("status")).to_have_text("130 records")
    expect(page.get_by_role("button", name="No older records")).to_be_focused()

    on_page_two = page.get_by_title("r3", exact=True)
    for go_back in (page.go_back, page.get_by_role("link", name="← Audit trail").click):
        on_page_two.click()
        expect(page.locator(".steps > li")).to_have_count(1)
        go_back()
        expect(on_page_two).to_be_in_viewport()
        expect(on_page_two).to_be_focused()
        expect(page.get_by_label("Type")).to_have_value("iban")
    page.get_by_role("textbox", name="Tool").fill("other")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No records match")).to_be_visible()

    open_tab(page, "Playground")
    page.get_by_label("Team").select_option("b")
    explain_text(page, EMAIL)
    for go_back in (page.go_back, lambda: open_tab(page, "Playground")):
        open_tab(page, "Overview")
        expect(page.get_by_role("heading", name="Overview")).to_be_visible()
        go_back()
        expect(page.get_by_label("Text", exact=True)).to_have_value(EMAIL)
        expect(page.get_by_label("Team")).to_have_value("b")


def test_a_wrong_admin_key_gets_a_page_and_a_log_line(serve, visit, caplog):
    proxy = serve(admin_key="sesame")
    page = visit(proxy, http_credentials={"username": "a", "password": "sesamy"})
    expect(page.get_by_role("heading")).to_have_text("That admin key is wrong")
    expect(page.locator(".card")).to_have_css("text-align", "center")
    [line] = [record.fields for record in caplog.records if record.levelname == "WARNING"]
    assert line == {"event": "wrong admin key", "client": "127.0.0.1"}
    with page.expect_response(lambda reply: reply.url.endswith("?again")) as again:
        page.get_by_role("link", name="Enter the key").click()
    assert "Basic" in again.value.headers["www-authenticate"]


def test_requests_that_were_turned_away_are_counted_and_found(database_url, serve, visit):
    proxy = serve(teams=keyed_teams("a", requests_per_minute=1), vault=database_url)
    served, limited, stranger = (proxy.post("Hi", key=key) for key in ("a-key", "a-key", "wrong"))
    assert [reply.status_code for reply in (served, limited, stranger)] == [200, 429, 401]
    assert len(proxy.records("request")) == 1
    page = visit(proxy)

    turned_away = card(page, "Turned away")
    expect(turned_away.locator("li")).to_have_count(2)
    turned_away.get_by_role("link", name="429 rate_limited, team a").click()
    expect(rows(page)).to_contain_text(["Turned away with 429"])
    expect(rows(page)).to_have_count(1)
    for reply in (limited, stranger):
        go(page, story_of(reply))
        message = reply.json()["error"]["message"].replace("`", "")
        expect(page.locator(".steps .notice")).to_have_text(message)


def test_each_view_works_behind_a_path_prefix_with_tls(database_url, serve, provider, pki, visit):
    proxy = serve("billing", admin_key="sesame", vault=database_url)
    key = {"username": "a", "password": "sesame"}
    with behind_a_prefix(proxy.url, "/tools/privacy", pki) as url:
        page = visit(proxy, url=url, http_credentials=key, ignore_https_errors=True)
        expect(page.get_by_text("No requests in this period")).to_be_visible()
        proxy.post(f"Write to {EMAIL}")
        refused_call(proxy, provider)

        page.goto(f"{url}/console/")
        expect(page.locator("dd.large")).to_have_text(["2", "2", "1", "1"])
        page.get_by_role("link", name="file_helpdesk_ticket.summary").click()
        page.locator(".records a").click()
        expect(page.locator(".steps > li")).to_contain_text(
            ["masked card 1", "card:cc_001 was kept"]
        )
        page.get_by_role("link", name="Open this case in the playground").click()
        expect(card(page, "file_helpdesk_ticket gets")).to_contain_text("tool_not_authorized")
        page.close()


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
    expect(card(page, "hides 1 value").locator("mark")).to_have_text(CARD)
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
    page.get_by_label("Tool name").fill("extract")
    page.get_by_label("Forced").check()
    expect(card(page, "extract gets")).to_contain_text("**** 1111")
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
