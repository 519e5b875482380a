"""The site as a student meets it: in Chromium, under a sub-path, with no other address in reach."""

import json
import re

import pytest

from jbpe.course.catalog import load_lesson
from jbpe_classroom.cli import main
from tests.handout.filling import points, right_answer
from tests.handout.site import visiting, wait_for_the_page

pytestmark = pytest.mark.slow

PAIRS, WORDS = "02_counting_pairs", "03_training_on_words"
HARMLESS = re.compile("status of 404|^Disposed$")
"""JupyterLite asks for files that may not be there, and a tab may close while its kernel starts."""
FRONT = "jupyterapp.shell.currentWidget"


def cells(lab):
    return lab.page.evaluate(f"{FRONT}.model.toJSON().cells")


def said(lab):
    """By source, the text of each code cell's outputs."""
    return {
        c["source"]: json.dumps(c["outputs"], ensure_ascii=False)
        for c in cells(lab)
        if "outputs" in c
    }


def go_to(lab, path):
    """Each open notebook has a kernel of its own, which a reload would start again."""
    old = lab.page.evaluate_handle(FRONT)
    lab.page.wait_for_function("old => !!old.sessionContext.session?.kernel", arg=old)
    lab.command("docmanager:open", path=path)
    lab.page.wait_for_function(
        f"path => {FRONT}?.context?.path === path && !!{FRONT}.sessionContext.session?.kernel",
        arg=path,
    )
    old.evaluate("async old => { await old.sessionContext.shutdown(); old.dispose() }")
    lab.page.locator(".lm-DockPanel .lm-mod-current", has_text=path.partition("/")[2]).click()


def select(lab, part):
    """The first cell whose source has `part`, on the screen."""
    at = next(i for i, c in enumerate(cells(lab)) if "outputs" in c and part in c["source"])
    lab.page.evaluate(f"{FRONT}.content.activeCellIndex = {at}")
    lab.page.evaluate(f"{FRONT}.content.scrollToItem({at})")
    return lab.page.locator(".jp-NotebookPanel:not(.lm-mod-hidden) .jp-Cell.jp-mod-active")


def run(lab, code):
    lab.page.evaluate(
        f"source => {FRONT}.content.activeCell.model.sharedModel.setSource(source)", code
    )
    lab.command("notebook:run-cell")
    return said(lab)[code]


def fill_in(lab, lesson, but=""):
    answers = [
        c["source"].startswith(f"def {but}(") or right_answer(lesson, c["source"])
        for c in cells(lab)
    ]
    script = f"""answers => answers.forEach((source, at) =>
        source?.length && {FRONT}.model.cells.get(at).sharedModel.setSource(source))"""
    lab.page.evaluate(script, answers)


def download(lab, folder):
    with lab.page.expect_download() as started:
        lab.page.locator("jp-button:visible", has_text="Download to hand in").click()
    started.value.save_as(folder / started.value.suggested_filename)


def test_a_student_does_two_lessons_and_hands_them_in(tmp_path, runtime, settings):
    from playwright.sync_api import expect

    site, handins = tmp_path / "www/a class/bpe", tmp_path / "in/student"
    options = ["--for", "browser", "--out", site, "--runtime", runtime, "--config", settings]
    assert main(["handout", "2", "3", *map(str, options)]) == 0

    with visiting(tmp_path / "www", "a class/bpe/") as (lab, outside):
        page = lab.page
        assert page.evaluate(f"{FRONT}.context.path") == f"notebooks/{PAIRS}.ipynb"
        expect(page.get_by_role("blockquote").get_by_text("in this browser only")).to_be_visible()

        go_to(lab, f"exercises/{WORDS}.ipynb")
        fill_in(lab, WORDS)
        lab.run_all()
        verdict = said(lab)['check("train_and_encode")']
        assert "is right" in verdict and "0.6" in verdict
        download(lab, handins)

        go_to(lab, f"exercises/{PAIRS}.ipynb")
        fill_in(lab, PAIRS, but="most_common_pair")
        extra = ["from jbpe.split import split\nlost = split('a b', 'gpt2')", "print(lost)"]
        extra.append('def merge(tokens, pair): data.shakespeare()\ncheck("merge")')
        add = f"source => {FRONT}.model.sharedModel.insertCell(3, {{cell_type: 'code', source}})"
        for source in reversed(extra):
            page.evaluate(add, source)
        lab.run_all()  # It goes past what this runtime lacks, and past what is blank.
        outputs = said(lab)
        assert all("needs `regex`" in outputs[source] for source in extra[:2])
        assert "needs files from the internet" in outputs[extra[2]] and "✗" not in outputs[extra[2]]
        assert "not attempted" in outputs['check("most_common_pair")']
        assert "is right" in outputs['check("count_triples")']

        widget = select(lab, "MergeExplorer(").locator(".jb")
        widget.get_by_role("button", name="Edit").click()
        widget.get_by_label("Training text").fill("banana")
        expect(widget.locator(".jb-tokens .jb-chip")).to_have_count(6)
        widget.get_by_label("Next step").click()
        expect(widget.locator(".jb-tokens .jb-chip")).to_have_text(["b", "an", "an", "a"])

        select(lab, "def most_common_pair")
        head, check = "def most_common_pair(counts):", '\ncheck("most_common_pair")'
        assert "stopped after" in run(lab, f"{head}\n    while True: pass{check}")
        wrong = run(lab, f"{head} return min(counts, key=counts.get, default=None){check}")
        assert "✗" in wrong and "Traceback" not in wrong
        first_hint = load_lesson(PAIRS).exercise("most_common_pair").hints[0]
        assert first_hint[:20] in run(lab, 'hint("most_common_pair")')
        assert [error for error in lab.errors if not HARMLESS.search(error)] == []

        # What is typed is there after a reload, and in the download, without being saved.
        typed = f"{head} return max(counts, key=counts.get, default=None)"
        select(lab, 'hint("most_common_pair")').locator(".cm-content").click()
        page.keyboard.press("Control+a")
        page.keyboard.type(typed)
        page.wait_for_function(f"!{FRONT}.model.dirty")
        page.reload()
        wait_for_the_page(page)
        assert typed in said(lab)
        download(lab, handins)
    assert outside == []

    words = sum(exercise.points for exercise in load_lesson(WORDS).exercises)
    graded = points(handins.parent, tmp_path / "grades", "--config", settings)
    assert graded == {PAIRS: (17, 17), WORDS: (words, words)}


def test_pyodides_own_distribution_has_what_the_site_asks_it_for(runtime):
    from jbpe.handout.needs import SITE
    from tests.handout.runtime import FULL_LOCK

    listed = json.loads((runtime / FULL_LOCK).read_bytes())["packages"]
    assert {*SITE["if-imported"], *SITE["at-the-start"]} <= set(listed)
