import os
import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright
from support import TOPICS, answers_of

from mlrd_author import make_paper
from mlrd_author.web.app import create_app

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def client():
    return create_app().test_client()


@pytest.fixture(scope="module")
def address():
    command = [sys.executable, "-m", "mlrd_author", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
        server.terminate()


@pytest.fixture
def page(address):
    program = os.environ.get("CHROMIUM") or next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    )
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        page, trouble = browser.new_page(base_url=address), []
        page.on("request", lambda request: request.url.startswith((address, "data:")) or trouble.append(request.url))
        page.on("pageerror", lambda error: trouble.append(error))
        yield page
        browser.close()
    assert trouble == []


def test_foreign_hosts_and_origins_are_refused(client):
    assert client.get("/").status_code == 200
    for headers in (
        {"Host": "rebound.example"},
        {"Host": "localhost.example:80"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
    ):
        assert client.get("/", headers=headers).status_code == 403


@pytest.mark.parametrize("topic", TOPICS)
def test_every_answer_has_one_box_and_no_answer_is_in_the_page(client, topic):
    paper = make_paper(1, topics=[topic])
    text = client.get(f"/paper/{paper.code}").text
    assert sorted(re.findall(r'<(?:input|select) id="([^"]+)"', text)) == sorted(
        a.label for a in answers_of(*paper.questions)
    )
    assert 'class="solution"' not in text


def test_bad_requests_get_a_message(client):
    code = make_paper(1, topics=["hmm"]).code
    assert "&lt;b&gt;" in client.get("/open?code=<b>").text
    assert "does not match" in client.get("/paper/1-hm-00000").text
    assert client.post(f"/paper/{code}/1/0/check", data="[1]").status_code == 400
    assert client.post(f"/paper/{code}/1/99/check", data="{}").status_code == 404
    assert client.get(f"/paper/{code}/mark-scheme.pdf").data.startswith(b"%PDF")


def test_a_trellis_is_answered_by_keyboard_and_survives_a_reload(page):
    paper = next(p for seed in range(20) if (p := make_paper(seed, skills=["hmm.viterbi"])).questions[0].parts[0].grids)
    part = paper.questions[0].parts[0]
    shown = {answer.label: answer.shown for answer in part.answers}
    cells = [label for row in part.grids[0].cells for label in row if label]
    page.goto("/")
    page.get_by_label("Sat a printed paper").fill(paper.code.lower())
    page.keyboard.press("Enter")
    page.locator(f"[id='{cells[0]}']").focus()
    for label in cells[:-1]:
        page.keyboard.type(shown[label])
        page.keyboard.press("Tab")
    page.keyboard.type("0.987")
    page.keyboard.press("Enter")
    form = page.locator("form.part").first
    expect(form.locator("input[data-verdict=correct]")).to_have_count(len(cells) - 1)
    expect(form.locator(".notes")).to_contain_text(f"Not right {cells[-1]}")
    page.reload()
    expect(page.locator(f"[id='{cells[0]}']")).to_have_value(shown[cells[0]])
    form.get_by_role("button", name="Hint").click()
    expect(form.locator(".shown-formula math").first).to_be_visible()
    form.get_by_role("button", name="Another hint").click()
    expect(form.locator(".shown-substitution")).to_be_visible()
    form.get_by_role("button", name="Reveal").click()
    expect(form.locator(".solution")).to_be_visible()


def test_choosing_ticking_and_another_like_it_at_phone_width(page):
    page.set_viewport_size({"width": 360, "height": 720})
    page.goto("/")
    page.get_by_label("Networks", exact=True).check()
    page.get_by_label("Hard", exact=True).check()
    page.get_by_role("button", name="Start").click()
    first = page.url
    assert "-hard-ne-" in first
    page.get_by_role("link", name="Another like this").click()
    assert "-hard-ne-" in page.url != first
    page.goto(f"/paper/{make_paper(1).code}")
    form = page.locator("form.part:has(textarea)").first
    form.get_by_role("button", name="Reveal").click()
    form.get_by_role("checkbox").first.check()
    expect(form.locator("legend span")).to_have_text(re.compile("[12]"))
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
