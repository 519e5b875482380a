"""Written questions, from the notebook through the marking page in Chromium to the upload."""

from pathlib import Path

import pytest

from tests.browser import browser_page, require_browser
from tests.grading.classroom.made_up import (
    OUT,
    PAIRS,
    WHY,
    canvas,
    earning,
    gradebook,
    in_zip,
    page,
    table,
    uploaded,
)

COURSE = f'[{PAIRS}.{WHY}]\npoints = 3\nrubric = ["Names a new pair."]'
PAGE = f"marking/{PAIRS}-{WHY}.html"
TRICKY = "</textarea></script><script>document.title = 'run'</script>"
CLASS = {
    "okaforada_41_901_a.ipynb": earning(9, words="First words."),
    "libo_42_902_a.ipynb": earning(3, words=TRICKY),
    "mullercy_43_903_a.ipynb": earning(6, words=" \n"),
}


def load(tab):
    tab.goto((OUT / PAGE).resolve().as_uri())
    tab.wait_for_selector("#progress:not(:empty)")


def reload(tab):
    tab.reload()
    tab.wait_for_selector("#progress:not(:empty)")


@pytest.fixture
def again(grade):
    Path("course.toml").write_text(COURSE)

    def again(files, *options):
        return grade(files, "--config", "course.toml", *options, export=canvas(most="12"))

    assert f"2 of 2 in {OUT / PAGE}" in again(CLASS)
    return lambda files, *options: again(files, "--update", *options)


def test_a_total_is_incomplete_until_the_answer_is_marked(again):
    assert uploaded() == {43: 6} and gradebook() == {
        "Li, Bo": "",
        "Müller, Cy": "6",
        "Okafor, Ada": "",
    }
    assert (
        "INCOMPLETE" in gradebook("notes")["Li, Bo"] and gradebook("max_points")["Li, Bo"] == "12"
    )
    assert "total is incomplete" in page("feedback/Li_Bo.html")
    again(None, "--adjust", table(f"41,2,{WHY},2.5,One example is missing."))
    assert uploaded() == {41: 11.5, 43: 6}
    own = in_zip()["okaforada_41_901_feedback.html"]
    assert "One example" in own and "incomplete" not in own and "Names a new pair" not in own
    said = again({"okaforada_41_950_a.ipynb": earning(9, words="Other words.")})
    assert 41 not in uploaded() and "has changed since it was given 2.5" in said
    assert "One example is missing." in page(PAGE) and "First words" not in page(PAGE)


def test_a_notebook_without_the_question_gets_no_quiet_zero(again):
    again({"libo_42_950_a.ipynb": earning(9, words="").replace(WHY.encode(), b"x")})
    assert f"does not have the question {WHY}" in gradebook("notes")["Li, Bo"]


def test_hidden_names_are_not_in_the_file(again):
    assert "Okafor, Ada" in page(PAGE)
    again(None, "--hide-names")
    again(CLASS)
    assert not any(name in page(PAGE) for name in ("kafor", "libo", "Li, Bo", "(41)", "(42)"))


@pytest.mark.parametrize("most", [2, 6])
def test_a_mark_waits_when_the_question_gets_other_points(most, again):
    marks = "--adjust", table(f"41,2,{WHY},3,", f"42,2,{WHY},0,", name="old.csv")
    again(None, *marks)
    Path("course.toml").write_text(COURSE.replace("= 3", f"= {most}"))
    assert f"worth {most} since it was given 3, of 3" in again(CLASS, *marks)
    assert set(uploaded()) == {42, 43}
    again(CLASS, "--adjust", table(f"41,2,{WHY},2,"))
    assert gradebook()["Okafor, Ada"] == "11"


@pytest.mark.slow
def test_two_assistants_mark_a_share_each(again):
    require_browser()
    marks = {"First words.": ("2,5", '-Good, "très" bien'), TRICKY: ("0", "")}
    with browser_page(1100, 800, 1) as (tab, errors):
        load(tab)
        assert "Names a new pair." in tab.inner_text("aside") and tab.title() != "run"
        for share in "12":
            tab.evaluate("localStorage.clear()")  # The next assistant has another browser.
            reload(tab)
            tab.fill("#shares", "2")
            tab.fill("#share", share)
            tab.set_checked("#hide", share == "2")
            answer = tab.locator(".answer:visible")
            assert answer.locator(".name").is_visible() == (share == "1")
            points, comment = marks[answer.locator(".typed").inner_text()]
            answer.locator("input").press_sequentially("4")
            tab.click("#save")
            assert "Not saved" in tab.inner_text("#progress")
            tab.keyboard.press("Control+a")
            tab.keyboard.type(f"{points}\t".strip("\t"))
            tab.keyboard.press("Tab")
            tab.keyboard.type(comment)
            reload(tab)
            assert tab.inner_text("#progress") == "1 of 1 marked, 1 to save"
            with tab.expect_download() as download:
                tab.click("#save")
            download.value.save_as(f"{share}.csv")
        again(None, "--adjust", "1.csv", "--adjust", "2.csv")
        assert uploaded() == {41: 11.5, 42: 3, 43: 6}
        assert ">-Good, &#34;très&#34; bien<" in page("feedback/Okafor_Ada.html")
        again(None, "--adjust", table(f"41,2,{WHY},1,", f"42,2,{WHY},1,"))
        reload(tab)
        assert answer.locator("input").input_value() == "1"
        assert errors == []


@pytest.mark.slow
def test_shares_stay_as_they_are_and_a_mark_stays_with_its_answer(again):
    require_browser()
    with browser_page(1100, 800, 1) as (tab, errors):
        load(tab)
        tab.fill("#shares", "2")
        [mine] = tab.locator(".answer:visible .name").all_inner_texts()
        tab.locator(".answer:visible input").press_sequentially("3")
        with tab.expect_download() as download:
            tab.click("#save")
        download.value.save_as("old.csv")
        late = {
            f"late{'x' * n}_{50 + n}_{960 + n}_a.ipynb": earning(1, words="Late.") for n in range(6)
        }
        late |= {name.replace("_90", "_95"): earning(9, words="No idea.") for name in CLASS}
        again(late)
        said = again(None, "--adjust", "old.csv")
        assert uploaded() == {} and "Rows set aside" in said
        reload(tab)
        shown = tab.locator(".answer:visible .name").all_inner_texts()
        assert len(shown) == 5 and {"Okafor, Ada", "Li, Bo"} & set(shown) == {mine}
        assert "since it was given 3 of 3 points" in tab.inner_text(".answer:visible .alert")
        assert errors == []


@pytest.mark.slow
def test_storage_is_not_opened_while_the_page_loads(again):
    """Chromium then gives about one load in a hundred a storage that keeps nothing."""
    require_browser()
    watch = """
        const storage = localStorage;
        window.during = [];
        const get = () => (during.push(Boolean(document.currentScript)), storage);
        Object.defineProperty(window, "localStorage", { get });
    """
    with browser_page(1100, 800, 1) as (tab, errors):
        tab.add_init_script(watch)
        load(tab)
        assert set(tab.evaluate("during")) == {False}
        assert errors == []


def test_the_report_says_who_did_badly(again):
    again(None, "--adjust", table(f"41,2,{WHY},3,", f"42,2,{WHY},1,Names no <pair>"))
    weak = page("report.html").partition("Half the points or fewer")[2].partition("</details>")[0]
    assert "Li, Bo" in weak and "Names no &lt;pair&gt;" in weak and "Okafor" not in weak
    assert "Müller, Cy" in weak.partition("Left blank")[2]
