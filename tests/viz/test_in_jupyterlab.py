"""The widgets as a student meets them: in JupyterLab, with a kernel, by mouse and keyboard."""

import re
import zlib

import nbformat
import numpy as np
import pytest

from jbpe import data, pairs, plain, words
from jbpe.viz import MergeExplorer, ScanExplorer, TokenView, TrieWalk, show_tokens
from jbpe.viz.widget import spare_of
from tests.browser import write_notebook
from tests.viz.test_text_upload import zipped

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect
pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)><b>$a$</b>"
SESSION = "jupyterapp.shell.currentWidget.sessionContext"
TEA = '["t", "e", "a", "p", "d", "te", "team", "teapot"]'
COSTS = '{"t": 4, "e": 4, "a": 4, "s": 2, "tea": 3, "teas": 6, "<b>": 1}'
MIXED = [
    "ولد في عام 1987",
    "ولد في New York عام ١٩٨٧، (3.14) و 12 34.",
    "He said שלום 12.5% לך, ok 42",
]
EACH_WIDGET = [
    'MergeExplorer(data.lab_corpus(), data.lab_held_out(), "word")',
    'ScanExplorer("aaaaabaaabaaaaaaa")',
    "TokenView(data.prose()[:200])",
    f'TrieWalk({TEA}, "teapot")',
    f'UnigramLattice({COSTS}, "teasteas")',
]


def show(lab, code):
    widget = lab.run(code).locator(".jb")
    expect(widget).to_be_visible()
    return widget


def press(widget, *keys):
    widget.focus()
    for key in keys:
        widget.page.keyboard.press(key)


def narrow(widget):
    """As in a window of 800 pixels with the file browser open."""
    widget.evaluate("(root) => { root.style.width = '368px' }")


def type_in(widget, *keys):
    press(widget.locator(".jb-field").first, *keys)


def values(widget, row):
    cells = widget.locator(f'[data-row="{row}"] [data-value]')
    return cells.evaluate_all("(cells) => cells.map((cell) => cell.dataset.value)")


def test_merges_step_by_key_button_and_slider_without_the_kernel(lab):
    widget = show(lab, 'MergeExplorer("kamika mika kaka roka")')
    chips = widget.locator(".jb-tokens .jb-chip")
    lab.page.evaluate(
        """() => {
            window.sent = 0;
            jupyterapp.shell.currentWidget.sessionContext.session.kernel.anyMessage.connect(
                (_, { direction, msg }) => {
                    if (direction === "send" && msg.header.msg_type === "comm_msg") window.sent++;
                });
        }"""
    )
    expect(chips).to_have_count(21)
    expect(widget.locator(".jb-next-left")).to_have_count(6)
    expect(widget.locator(".jb-pair").first).to_have_text("ka6wins")
    press(widget, "ArrowRight")
    expect(chips).to_have_text(re.findall("ka|.", "kamika␣mika␣kaka␣roka"))
    expect(widget.locator(".jb-rule")).to_have_text("ka + ␣ → ka␣")
    expect(widget.locator(".jb-readout b")).to_have_text(f"{15 / 21:.3f}")
    widget.get_by_label("Next step").click()
    expect(widget.locator(".jb-caption")).to_contain_text("2 pairs tie")
    expect(widget.locator(".jb-pair").nth(1)).to_contain_text("tie")
    widget.get_by_role("slider").fill("0")
    expect(chips).to_have_count(21)
    press(widget, " ")
    expect(widget.locator(".jb-caption")).to_contain_text("no pair occurs twice")
    expect(widget.get_by_label("Play")).to_be_visible()
    assert lab.page.evaluate("window.sent") == 0

    widget.get_by_label("Training text").fill("banana")
    expect(chips).to_have_text(["b", "an", "an", "a"])
    assert lab.page.evaluate("window.sent") > 0


def test_word_mode_draws_the_tokens_and_ratios_of_the_reference(lab):
    widget = show(lab, "MergeExplorer(data.lab_corpus(), data.lab_held_out())")
    widget.get_by_role("button", name="Words").click()
    expect(widget.get_by_role("button", name="Words")).to_have_attribute("aria-pressed", "true")
    press(widget, "End")
    texts = data.lab_corpus(), data.lab_held_out()
    merges = words.train(texts[0])
    ratios = [f"{len(words.encode(text, merges)) / len(text):.3f}" for text in texts]
    expect(widget.locator(".jb-readout b")).to_have_text(ratios)
    assert max(map(float, ratios)) <= 0.6
    expect(widget.locator(".jb-readout:has(.jb-reached)")).to_have_text([re.compile("held out")])
    drawn = []
    for _ in range(int(widget.locator(".jb-pager > span").inner_text().split()[-1])):
        drawn += widget.locator(".jb-tokens .jb-chip").all_text_contents()
        widget.get_by_label("Next page").dispatch_event("click")
    assert len(drawn) > 1000
    assert drawn == words.encode(texts[0], merges)[: len(drawn)]
    expect(widget.locator(".jb-limit")).to_contain_text("Only the start")


def test_byte_mode_keeps_characters_whole_at_every_step(lab):
    text = "🦉é🦉é 你好你"
    widget = show(lab, f'MergeExplorer({text!r}, mode="byte")')
    expect(widget.locator(".jb-whole > bdi")).to_have_text(list(text.replace(" ", "")))
    merges = plain.train(text, 50).merges
    for step in range(len(merges) + 1):
        widget.get_by_role("slider").fill(str(step))
        size = len(plain.encode(text, merges[:step]))
        expect(widget.locator(".jb-tokens .jb-chip")).to_have_count(size)
        assert "\ufffd" not in widget.text_content()


def test_the_explorer_opens_where_the_students_code_parts_and_lives_on(lab):
    widget = show(
        lab,
        "def merge(tokens, pair):\n"
        "    return plain.merge(tokens, pair, pair[0][-1] + pair[1])\n"
        'MergeExplorer("kamika mika kaka roka", merge=merge, count_pairs=lambda t: {}[t[0]])',
    )
    notes = widget.locator(".jb-note.jb-wrong")
    expect(notes).to_contain_text(
        ["raised KeyError on the line “MergeExplorer(", "differs at index 3"]
    )
    expect(widget.locator(".jb-differs")).to_have_text(["ka␣", "a␣"])
    notes.nth(1).get_by_role("button").click()
    expect(widget).to_have_attribute("data-step", "1")
    widget = show(lab, 'MergeExplorer("kamika mika kaka roka", merge=merge)')
    expect(widget).to_have_attribute("data-step", "1")
    widget.get_by_label("Training text").fill("banana")
    expect(widget.locator(".jb-note.jb-wrong")).to_contain_text("This text does not show it")
    expect(widget.locator(".jb-note button")).to_have_count(0)


def test_the_scan_draws_what_the_jitted_code_computes(lab):
    widget = show(lab, 'ScanExplorer("aaaaa")')
    expect(widget.locator(".jb-now")).to_have_attribute("data-row", "tokens")
    press(widget, "ArrowRight", "ArrowRight", "ArrowRight")
    expect(widget.locator(".jb-now")).to_have_attribute("data-row", "round 1")
    assert values(widget, "round 1") == ["0,1", "0,1"]
    expect(widget.locator(".jb-counter b")).to_have_text(["4 steps", "3 rounds", "38 rounds"])

    widget.get_by_label("Naive mask").check()
    expect(widget.locator(".jb-wrong")).to_contain_text("It should be “aa aa a”")
    assert values(widget, "result") == ["aa", *["PAD"] * 4]
    widget.get_by_label("Naive mask").uncheck()

    text = "abbbbabbba"
    widget.get_by_label("Text", exact=True).fill(text)
    expect(widget.locator("option")).to_have_count(3)
    for pair, times in (("ab", 2), ("bb", 5)):
        widget.get_by_role("combobox").select_option(label=f"{pair}  ×{times}")
        expect(widget.locator('[data-row="candidates"] .jb-one')).to_have_count(times)
        candidates = np.array(values(widget, "candidates"), int)
        skip = pairs.resolve_skip_mask(candidates).astype(int).tolist()
        assert list(map(int, values(widget, "skip"))) == skip
        ids = pairs.apply_merge(pairs.encode_text(text), int.from_bytes(pair.encode()), 0, 256)
        names = {97: "a", 98: "b", 256: pair}
        assert values(widget, "result") == [names.get(i, "PAD") for i in ids.tolist()]


def test_the_scan_marks_where_the_students_combine_goes_wrong(lab):
    widget = show(lab, 'ScanExplorer("aaaaa", combine=lambda first, then: then)')
    expect(widget.locator(".jb-wrong")).to_contain_text(["It should be", "Your combine is wrong"])
    expect(widget.locator('[data-row="round 1"] .jb-cross')).to_have_count(2)


def test_token_view_links_text_ids_bytes_and_trees(lab):
    widget = show(
        lab,
        "import tiktoken\n"
        'ranks = {bytes([b]): b for b in range(256)} | {b"ea": 256, b"tea": 257, b" tea": 258}\n'
        'tea = tiktoken.Encoding("tea", pat_str=r" ?\\S+|\\s", mergeable_ranks=ranks, '
        "special_tokens={})\n"
        'TokenView("", tea, str.split)',
    )
    widget.get_by_label("Text", exact=True).press_sequentially("dd teas")
    expect(widget.locator(".jb-count b")).to_have_text(["4", "2"])
    first, second = widget.get_by_role("listbox").all()
    first.get_by_role("option").nth(3).hover()
    expect(widget.locator('[data-fact="id"]')).to_have_text("115")
    expect(widget.locator('[data-fact="bytes"]')).to_have_text("73")
    expect(widget.locator("mark")).to_have_text("s")
    expect(second.locator(".jb-linked")).to_have_text(["teas"])
    expect(widget.locator(".jb-forest")).to_contain_text("A single byte")

    first.get_by_role("option").nth(1).click()
    first.get_by_role("option").nth(2).hover()
    expect(widget.locator('[data-fact="id"]')).to_have_text("258")
    expect(widget.locator(".jb-node small").last).to_have_text("258")
    widget.locator(".jb-head").hover()
    expect(widget.locator(".jb-forest")).to_contain_text("A single byte")
    press(widget, "ArrowRight")
    nodes = ["␣32", "t116", "e101", "a97", "ea256", "tea257", "␣tea258"]
    expect(widget.locator(".jb-node .jb-chip")).to_have_text(nodes)

    expect(first.locator("small").first).to_be_hidden()
    widget.get_by_label("Ids").check()
    expect(first.locator("small").first).to_be_visible()
    widget.get_by_label("Whitespace").uncheck()
    expect(first.locator(".jb-space")).to_have_css("opacity", "0")

    widget.get_by_label("Text", exact=True).fill("🦉 مرحبا بك नमस्ते 你")
    expect(first.locator(".jb-whole").first).to_have_text(re.compile("^🦉F0.*9F.*A6.*89"))
    assert "\ufffd" not in widget.text_content()
    hello, you = (second.get_by_role("option").nth(i).bounding_box() for i in (1, 2))
    assert you["x"] < hello["x"], "Arabic runs from right to left"

    narrow(widget)
    widget.get_by_label("Text", exact=True).fill("‹AB› tea")
    expect(second.get_by_role("option")).to_have_text(["‹AB›", "tea"])
    expect(widget.locator(".jb-node")).to_have_count(len(nodes))
    assert widget.locator(".jb-forest").evaluate("(box) => box.scrollWidth === box.clientWidth")


def test_the_trie_walk_goes_back_to_the_last_token(lab):
    widget = show(lab, f'TrieWalk({TEA}, "teapad")')
    press(widget, "ArrowRight", "ArrowRight", "ArrowRight")
    expect(widget.locator(".jb-caption")).to_contain_text("tea is only a fork")
    expect(widget.locator(".jb-stop:has(.jb-here)")).to_have_attribute("data-prefix", "tea")
    expect(widget.locator(".jb-stop:has(.jb-star)")).to_have_attribute("data-prefix", "te")
    press(widget, "ArrowRight")
    expect(widget.locator(".jb-stop.jb-blocked .jb-letters")).to_have_text("pot")
    expect(widget.locator(".jb-word .jb-chip")).to_have_text(["te"])
    widget.get_by_label("Word").fill("teapotx")
    expect(widget.locator(".jb-symbol")).to_have_count(7)
    press(widget, "End")
    expect(widget.locator(".jb-word .jb-chip")).to_have_text(["teapot", "x?"])


def test_the_lattice_fills_in_goes_back_and_shows_the_students_cut(lab):
    widget = show(lab, f'UnigramLattice({COSTS}, "teas", lambda word, costs: list(word))')
    lit, caption = widget.locator(".jb-tag.jb-lit"), widget.locator(".jb-caption")
    expect(widget.locator(".jb-note.jb-wrong")).to_contain_text("costs 14. But tea | s costs 5")
    expect(widget.locator(".jb-yours")).to_have_count(4)
    expect(lit).to_have_text(["tea3", "s2"])
    press(widget, "Home", "ArrowDown", "ArrowDown")
    expect(caption).to_contain_text("3 cuts")
    expect(lit).to_have_text(["teas6"])
    press(widget, "ArrowRight", "ArrowRight", "ArrowRight")
    expect(widget.locator(".jb-best")).to_have_text(["0", "4", "8", "3", ""])
    press(widget, "ArrowRight")
    expect(widget.locator(".jb-sum")).to_contain_text(["0 + 6 = 6", "3 + 2 = 5✓"])
    press(widget, "ArrowRight")
    expect(caption).to_contain_text("go back to 3")
    type_in(widget, "Control+a", "Delete")
    expect(caption).to_have_text("Type a word.")
    type_in(widget, *"<b>x")
    expect(lit).to_have_text(["<b>1", "x99"])
    assert not re.search("NaN|undefined|null|Infinity", widget.inner_html())


def test_markup_stays_text_and_empty_text_is_harmless(lab):
    for code in ("MergeExplorer(%r)", "ScanExplorer(%r)", "TokenView(%r)", "TrieWalk([%r], %r)"):
        widget = show(lab, code.replace("%r", repr(MARKUP)))
        assert "<" in widget.text_content()
        expect(widget.locator("img, mjx-container")).to_have_count(0)
        before = widget.text_content()
        widget.locator(".jb-field").first.fill("")
        expect(widget).not_to_have_text(before)
        press(widget, "End", " ")
        assert not re.search("NaN|undefined|null|Infinity", widget.inner_html())


def test_keys_in_a_widget_do_not_reach_the_notebook(lab):
    widget = show(lab, 'MergeExplorer("banana")')
    cells = lab.cells.count()
    lab.cells.last.locator(".cm-content").click()
    widget.get_by_label("First step").click()
    expect(widget.get_by_label("First step")).to_be_focused()
    for key in ("d", "d", "b", "b", "ArrowRight"):
        lab.page.keyboard.press(key)
    expect(widget).to_have_attribute("data-step", "1")
    assert lab.cells.count() == cells
    lab.page.keyboard.press("Shift+Enter")
    expect(lab.cells).to_have_count(cells + 1)


def test_each_widget_fits_a_wide_or_narrow_page_and_follows_the_theme(lab):
    widgets = [show(lab, code) for code in EACH_WIDGET]
    overflow = """(root, boxes) => [root, ...root.querySelectorAll(boxes)]
        .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className)"""
    for dark, paper in ((True, "rgb(22, 25, 31)"), (False, "rgb(255, 255, 255)")):
        lab.set_theme(dark)
        for widget in widgets:
            expect(widget).to_have_css("background-color", paper)
            assert widget.bounding_box()["width"] == 800
            assert widget.evaluate(overflow, ".jb-drawing, .jb-well") == []
    for widget in widgets:
        narrow(widget)
        assert widget.evaluate(overflow, ".jb-well:not(.jb-drawing)") == []


def test_every_text_box_takes_enter_and_undo(lab):
    for code in ('MergeExplorer("")', 'TokenView("")', 'ScanExplorer("")', 'TrieWalk(["o"], "")'):
        for box in show(lab, code).locator(".jb-field").all():
            press(box, *"one", "Enter", "t", " ", "w", "ArrowLeft", "Backspace", "End", "o")
            typed = "one\ntwo" if box.get_attribute("rows") else "onetwo"
            expect(box).to_have_value(typed)
            press(box, "Control+a", "Delete")
            expect(box).to_have_value("")
            press(box, "Control+z")
            expect(box).to_have_value(typed)
            press(box, "Control+Shift+z")
            expect(box).to_have_value("")


def test_arrows_go_through_every_pair_and_space_plays_after_a_click(lab):
    widget = show(lab, 'ScanExplorer("abccc")')
    pair = widget.get_by_role("combobox")
    expect(pair).to_have_value("cc ×2")
    for key, at in [("ArrowUp", 1), ("ArrowUp", 0), ("ArrowDown", 1), ("ArrowDown", 2)]:
        press(pair, key)
        first = widget.locator('[data-row="candidates"] .jb-cell').nth(at)
        expect(first).to_have_attribute("data-value", "1")
        assert pair.locator("option").all_text_contents() == ["ab  ×1", "bc  ×1", "cc  ×2"]
    for name in ("Naive mask", "First step"):
        widget.get_by_label(name).click()
        lab.page.keyboard.press(" ")
        expect(widget.get_by_label("Pause")).to_be_visible()
        lab.page.keyboard.press(" ")
        expect(widget.get_by_label("Play")).to_be_visible()
    expect(widget.get_by_label("Naive mask")).to_be_checked()
    for key in ("End", "Tab", " "):
        lab.page.keyboard.press(key)
    expect(widget.locator(".jb-now")).to_have_attribute("data-row", "destination")


def test_tokens_stand_in_the_order_in_which_the_browser_writes_their_text(lab):
    by_browser = """(text) => {
        const line = Object.assign(document.createElement("div"), { dir: "auto" });
        line.append(...[...text].map((letter) =>
            Object.assign(document.createElement("span"), { textContent: letter })));
        document.body.append(line);
        const xs = [...line.children].map((letter) => letter.getBoundingClientRect().x);
        line.remove();
        return xs;
    }"""

    def order(xs):
        return sorted(range(len(xs)), key=xs.__getitem__)

    def drawn(chips):
        return order(chips.evaluate_all("(all) => all.map((c) => c.getBoundingClientRect().x)"))

    wide = lab.page.add_style_tag(content=".jb, .jp-RenderedHTML > div { min-width: 2000px }")
    merges, view = show(lab, 'MergeExplorer("")'), show(lab, 'TokenView("", list)')
    stills = lab.run(f"display(*map(show_tokens, {MIXED!r}))").locator(".jp-RenderedHTML")
    expect(stills).to_have_count(len(MIXED))
    for text, still in zip(MIXED, stills.all(), strict=True):
        right = order(lab.page.evaluate(by_browser, text))
        assert drawn(still.locator('[style*="background"]')) == right
        for widget in (merges, view):
            type_in(widget, "Control+a")
            lab.page.keyboard.insert_text(text)
            chips = widget.locator(".jb-well .jb-chip")
            expect(chips).to_have_text(list(text.replace(" ", "␣")))
            assert drawn(chips) == right
    wide.evaluate("(style) => style.remove()")

    code = f'MergeExplorer({MIXED[0]!r}, mode="word", count_pairs=lambda words: {{}})'
    widget = show(lab, f"w = {code}\ndisplay(w, Picture('', w._picture()))")
    assert drawn(widget.locator(".jb-note bdi")) == [0, 1]
    markers = lab.cells.last.get_by_text("</w>", exact=True).filter(visible=True)
    ways = markers.evaluate_all("(all) => all.map((mark) => getComputedStyle(mark).direction)")
    assert len(ways) >= 8 and set(ways) == {"ltr"}


def test_a_picture_is_marked_as_out_of_date_while_the_kernel_is_busy(lab, folder):
    widget = show(lab, 'MergeExplorer("banana", count_pairs=plain.count_pairs)')
    wait = "import os, time\nwhile not os.path.exists('go'): time.sleep(0.05)"
    lab.page.evaluate(f"(code) => {{ {SESSION}.session.kernel.requestExecute({{ code }}) }}", wait)
    try:
        type_in(widget, "End", "s")
        expect(widget.locator(".jb-late")).to_contain_text("Waiting for the kernel")
        expect(widget.get_by_text("matches the reference")).to_be_hidden()
        expect(widget.locator(".jb-tokens")).to_have_css("opacity", "0.35")
    finally:
        (folder / "go").touch()
    expect(widget.locator(".jb-tokens")).to_have_text("bananas")
    expect(widget.get_by_text("matches the reference")).to_be_visible()
    expect(widget.locator(".jb-late")).to_have_count(0)


def test_whitespace_gets_no_score_and_the_target_is_clear_of_the_curves(lab):
    widget = show(lab, 'MergeExplorer("", " ", mode="word")')
    type_in(widget, " ", "Enter", " ")
    expect(widget.locator(".jb-readout b")).to_have_text(["–", "–"])
    assert "0.000" not in repr(MergeExplorer(" \n", " ", mode="word"))
    type_in(widget, *"banana")
    expect(widget.locator(".jb-readout b")).to_have_text([f"{7 / 9:.3f}", "–"])
    expect(widget.locator(".jb-reached")).to_have_count(0)
    word, line = (widget.locator(it).bounding_box() for it in ('svg >> text="target"', ".jb-ahead"))
    assert word["x"] + word["width"] < line["x"]


def test_none_may_arrive_as_undefined(lab):
    """As from Pyodide. A key that is left out is undefined too."""
    lab.run(
        "def without_none(value):\n"
        "    if isinstance(value, dict):\n"
        "        return {k: without_none(v) for k, v in value.items() if v is not None}\n"
        "    return list(map(without_none, value)) if isinstance(value, list) else value"
    )
    for code in ('MergeExplorer("banana")', 'TokenView("né")', f'TrieWalk({TEA}, "teax")'):
        widgets = lab.run(
            f"a, b = {code}, {code}\ndisplay(a, b)\n"
            "b._scene = without_none(b._scene)\nassert a._scene != b._scene"
        ).locator(".jb, [data-mime-type$=stderr]")  # A failed assert would make three.
        expect(widgets).to_have_count(2)
        for keys in (["ArrowRight"] * 3, ["End"]):
            for widget in widgets.all():
                press(widget, *keys)
            assert widgets.first.text_content() == widgets.last.text_content()


def test_a_plot_is_one_picture_and_nothing_else(lab):
    output = lab.run('plots.bars({"हिन्दी": 3, "$a$": 1}, "A finding", "tokens")')
    expect(output.locator("img")).to_be_visible()
    expect(output.locator(".jp-OutputArea-output")).to_have_count(1)


def test_still_pictures_survive_in_an_untrusted_notebook(lab, folder):
    text = f"{MARKUP} 🦉 {MARKUP}"
    drawn = [MergeExplorer(text), ScanExplorer(), TokenView(text), TrieWalk(["<", "<im"], text)]
    pictures = [widget._repr_mimebundle_()[0]["text/html"] for widget in drawn]
    pictures.append(show_tokens(text.split())._repr_html_())
    outputs = [
        nbformat.v4.new_output("display_data", {"text/html": f"{html}<style>/*trusted*/</style>"})
        for html in pictures
    ]
    spare = {"text/html": spare_of(pictures[0])}
    outputs.append(nbformat.v4.new_output("display_data", spare))
    write_notebook(folder / "still.ipynb", nbformat.v4.new_code_cell(outputs=outputs))
    lab.open("still.ipynb")
    shown = lab.cells.locator(".jp-RenderedHTML")
    expect(shown).to_have_count(len(outputs))
    assert shown.last.inner_text().strip() == ""
    expect(shown.locator("style, img, mjx-container")).to_have_count(0)
    styles_and_text = """(output, html) => {
        const sent = Object.assign(document.createElement("div"), { innerHTML: html });
        const styles = (root) => [...root.querySelectorAll("div,span")].map((e) => e.style.cssText);
        return [output, sent].map((root) => [root.textContent, ...styles(root)]);
    }"""
    for output, html in zip(shown.all()[:-1], pictures, strict=True):
        kept, sent = output.evaluate(styles_and_text, html)
        assert kept == sent


def test_the_upload_takes_a_large_file_or_refuses_it_at_the_button(lab, tmp_path):
    def choose(name, content):
        (tmp_path / name).write_bytes(content)
        with lab.page.expect_file_chooser() as dialog:
            press(widget.get_by_role("button", name="Choose a file"), "Enter")
        dialog.value.set_files(tmp_path / name)

    widget = show(lab, "upload = upload_button()\nupload")
    choose("essay.docx", zipped("word/document.xml"))
    expect(widget.locator(".jb-wrong")).to_contain_text("is a Word document")
    choose("novel.txt", "Le café est prêt.".encode("cp1252"))
    expect(widget.locator(".jb-wrong")).to_contain_text('ENCODING = {"novel.txt": "cp1252"}')
    expect(widget.locator(".jb-preview")).to_have_text("Le caf\ufffd est pr\ufffdt.")
    expect(lab.run("upload.read()")).to_contain_text("byte 0xe9 is not valid UTF-8")

    novel = "".join(f"{line} é\n" for line in range(1_200_000)).encode()
    assert len(novel) > 12_000_000
    choose("novel.txt", novel)
    expect(widget.locator(".jb-right")).to_contain_text("novel.txt: 10,888,890 characters")
    again = "import zlib\nzlib.crc32(upload_button().read()[1].encode())"
    expect(lab.run(again)).to_contain_text(str(zlib.crc32(novel)))
    press(widget.get_by_role("button", name="Forget this file"), "Enter")
    expect(widget).to_contain_text("The cells below still have novel.txt")


def test_the_upload_does_not_show_a_file_that_a_restart_has_forgotten(lab, folder):
    write_notebook(folder / "restarted.ipynb")
    lab.open("restarted.ipynb")
    code = "from jbpe.viz import upload_button\nupload_button()"
    widget = show(lab, code)
    novel = {"name": "novel.txt", "mimeType": "text/plain", "buffer": b"Once more. " * 300}
    widget.locator("input").set_input_files(novel)
    expect(widget.locator(".jb-right")).to_contain_text("novel.txt")
    lab.page.evaluate(f"async () => {{ await {SESSION}.restartKernel() }}")
    expect(widget).to_contain_text("No file is chosen: the kernel was restarted")
    assert "novel.txt" not in widget.inner_text() and "Once" not in widget.inner_text()
    expect(show(lab, code)).to_contain_text("Choose a file")
    lab.errors[:] = [error for error in lab.errors if "debugger state" not in error]


def test_a_saved_widget_reopens_live_with_its_kernel_and_still_without(lab, folder):
    def reopen():
        lab.command("docmanager:save")
        lab.command("application:close")
        lab.open("saved.ipynb")

    def in_the_session(action):
        lab.page.evaluate(f"async () => {{ await {SESSION}.{action}() }}")

    write_notebook(folder / "saved.ipynb")
    lab.open("saved.ipynb")
    widget = show(lab, 'from jbpe.viz import TrieWalk\nTrieWalk(["a", "b"], "ab")')
    stills = lab.cells.get_by_text("A still picture of TrieWalk")
    expect(stills).to_have_count(1)
    expect(stills).to_be_hidden()
    reopen()
    widget = lab.cells.locator(".jb")
    type_in(widget, "End", "b")
    expect(widget.locator(".jb-symbol")).to_have_count(3)
    expect(lab.cells.get_by_text("A still picture of TrieWalk")).to_be_hidden()

    in_the_session("restartKernel")
    type_in(widget, "End", "a")
    expect(widget.locator(".jb-late")).to_contain_text("The kernel was restarted")
    in_the_session("shutdown")
    reopen()
    expect(lab.cells.get_by_text("A still picture of TrieWalk")).to_be_visible()
    expect(lab.cells.get_by_text("model not found")).to_have_count(1)
    expect(lab.cells.get_by_text("model not found")).to_be_hidden()
    lab.command("application:close")
    lab.errors[:] = [e for e in lab.errors if not re.search("model not found|debugger state", e)]


def test_the_scan_follows_a_typed_text_and_stays_legible_at_its_limit(lab):
    widget = show(lab, 'ScanExplorer("aaa", pair=("a", "a"))')
    type_in(widget, "Control+a", *"ho" * 16, "h")
    expect(widget.locator("option:checked")).to_have_text("ho  ×16")
    drawing = widget.locator(".jb-drawing")
    assert drawing.evaluate("(box) => box.scrollWidth <= box.clientWidth")
    assert widget.locator('[data-row="tokens"] .jb-cell text').last.bounding_box()["height"] > 13


def test_token_views_box_grows_and_shrinks_with_its_text(lab):
    widget = show(lab, 'TokenView("")')
    type_in(widget, *["a", "Enter"] * 4)
    expect(widget.locator("textarea")).to_have_attribute("rows", "5")
    type_in(widget, "Control+a", "b")
    expect(widget.locator("textarea")).to_have_attribute("rows", "2")
