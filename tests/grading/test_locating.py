"""The line to look at, on a student's page and in the class report."""

import ast
import re
import threading
from html import unescape

import pytest

from jbpe.course.locate.process import Seconds
from jbpe_classroom.grading import exam
from tests.course.test_search import MERGE
from tests.grading.handins import lay_out, notebook, solved, statuses

pytestmark = pytest.mark.slow

USED_TWICE = MERGE.replace("i += 2", "i += 1")
UNFORESEEN = MERGE.replace("append(tokens[i])", "append(tokens[0])")


def test_pages_show_the_line_and_the_report_shows_who_made_each_mistake(run, tmp_path, monkeypatch):
    monkeypatch.setattr(exam, "SECONDS", Seconds(20, 60))  # No test is to depend on speed.
    answers = {"ada": USED_TWICE, "bo": UNFORESEEN}
    files = {f"{name}.ipynb": notebook(solved(merge=one)) for name, one in answers.items()}
    run("grade", lay_out(tmp_path / "in", files), "--out", "out", "--seed", 7)

    def page(name):
        return unescape((tmp_path / "out" / name).read_text(encoding="utf-8"))

    assert statuses(tmp_path / "out", "bo").startswith("right right wrong")
    assert "out.append(tokens[0])" in page("feedback/bo.html").partition("Look at")[2][:300]
    assert "line 7 of merge" in page("feedback/ada.html").partition("Look at")[2][:400]
    named, _, unnamed = page("report.html").partition("Mistakes that have no name")
    who = named.partition("used twice")[2].partition("</div>")[0]
    assert ">ada<" in who and ">bo<" not in who
    # Each slip also fails `merge_repeatedly`. It is listed once, in the function that holds it.
    assert "line 9 of merge" in page("feedback/bo.html").rpartition("Look at")[2][:400]
    assert unnamed_in(unnamed) == ["bo in merge out.append(tokens[0])"]
    run("grade", "--update", "--out", "out")
    assert unnamed_in(page("report.html").partition("have no name")[2]) == unnamed_in(unnamed)


def test_no_thread_parses_code_outside_the_lock(run, tmp_path, monkeypatch):
    """Two at once can crash Python 3.11. With one hand-in, a lock that is held is that thread's."""
    parse, held = ast.parse, []

    def watched(*arguments, **named):
        if threading.current_thread() is not threading.main_thread():
            held.append(exam.JUDGING.locked())
        return parse(*arguments, **named)

    monkeypatch.setattr(ast, "parse", watched)
    files = {"bo.ipynb": notebook(solved(merge=UNFORESEEN + "\nmerge(missing)"))}
    run("grade", lay_out(tmp_path / "in", files), "--out", "out")
    assert set(held) == {True}


def unnamed_in(html):
    rows = re.findall(r'<p class="entry">(.*?)</p>', html.partition("</section>")[0])
    return [" ".join(re.sub("<.*?>", " ", row).split()) for row in rows]
