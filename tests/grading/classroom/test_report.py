"""The report and the students' pages, as a reader meets them."""

import re

import pytest

from jbpe.course.feedback import RED, Note
from jbpe_classroom.grading.classroom.pages import KINDS, kind, notes_html
from jbpe_classroom.grading.marks import Mark, Status
from tests.browser import browser_page, require_browser
from tests.grading.classroom.made_up import ADA, BO, CY, OUT, WORDS, canvas, earning, page

CLASS = {
    "okaforada_41_901_a.ipynb": earning(6, says="review"),
    "okaforada_41_902_b.ipynb": b"{",
    "libo_42_903_a.ipynb": earning(9),
    **{f"student{'x' * n}_{n}_{n + 1000}_b.ipynb": earning(14, WORDS) for n in range(1, 16)},
}
PHONE = 320, 560


def section(name):
    html = re.search(rf'<section id="{name}".*?</section>', page("report.html"), re.S)[0]
    return " ".join(re.sub("<[^>]*>", "", html).split())


@pytest.mark.slow
def test_it_says_who_needs_help_and_whose_work_is_lacking_on_a_phone_too(grade):
    grade(CLASS, "--lesson", 2, "--lesson", 3, export=canvas(ADA, BO, CY))
    assert "Okafor, Ada" in section("unreadable") and "Li, Bo" not in section("unreadable")
    assert f"Li, Bo · {WORDS}" in section("missing") and "Müller, Cy" in section("missing")
    assert "Okafor, Ada" not in section("missing")
    assert re.search("<section[^>]*>", page("report.html"))[0].startswith('<section id="review"')

    require_browser()
    with browser_page(*PHONE, 1) as (tab, errors):
        for name in ("feedback/Okafor_Ada.html", "report.html"):
            tab.goto((OUT / name).resolve().as_uri())
            assert tab.evaluate("document.documentElement.scrollWidth") == PHONE[0]
        [help_] = tab.locator("details").all_inner_texts()
        assert "merge_repeatedly" in help_ and "Okafor, Ada" in help_ and "Li, Bo" not in help_
        table = tab.locator(".wide").last
        moved = table.evaluate(
            "e => { e.scrollIntoView(); e.scrollTo(999, 9999); return [e.scrollLeft, e.scrollTop] }"
        )
        assert all(moved)
        for cell in (table.get_by_text("train_and_encode"), table.locator("tbody th").last):
            box = cell.bounding_box()
            assert 0 <= box["x"] <= PHONE[0] - box["width"] and 0 <= box["y"] < PHONE[1]
        assert errors == []


def test_each_state_has_one_sign_of_its_own():
    assert len({sign for sign, _ in KINDS.values()}) == len(KINDS)
    for status in Status:
        mark = Mark("merge", 0, 3, status, note=Note("✗ `merge` failed", RED))
        assert f"<b>{KINDS[kind(mark)][0]} <code" in notes_html([mark])
