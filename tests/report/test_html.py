"""The HTML report, as a real browser sees it."""

import json
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.commands.grade.records import Grades
from judge.commands.grade.report_files import stream_html
from judge.model import (
    Counterexample,
    Diagnostic,
    Difference,
    GroupResult,
    Limits,
    Report,
    Result,
    TestResult,
    Verdict,
)
from judge.report.html import render_html
from judge.report.html.marks import data
from judge.report.html.plot import plot

IN_CI = bool(os.environ.get("CI"))  # read before the fixtures take it away
HOSTILE = "\"'></pre></title><script>document.title='owned'</script><img src=x onerror=alert(1)>"
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --allow-file-access-from-files --dump-dom"""
# Holds reports in frames as wide as a phone, uses them as a reader would, and writes down what it sees.
DRIVER = """<!DOCTYPE html><body><script>
onload = () => {
  const [hostile, many, long, graded] = Array.from(frames, it => it.document);
  const shown = (page, what) => [...page.querySelectorAll(what)].filter(it => it.checkVisibility());
  const filter = (page, words, show, what) => {
    page.querySelector("input").value = words;
    page.querySelector("select").value = show;
    page.querySelector("input").dispatchEvent(new Event("input", {bubbles: true}));
    return shown(page, what).map(it => it.textContent.trim());
  };
  hostile.querySelectorAll("details").forEach(it => it.open = true);
  const injected = hostile.createElement("script");
  injected.textContent = "document.title = 'owned'";
  hostile.body.append(injected);
  injected.remove();
  const seen = {
    title: hostile.title, text: hostile.body.innerText,
    elements: hostile.querySelectorAll("script, img").length,
    overflow: [hostile, many, long, graded].map(it => it.documentElement.scrollWidth - 390),
    styled: getComputedStyle(many.querySelector("#filter")).position,
    failures: filter(many, "", "failed", ".row > summary span").length,
    named: filter(many, "S499", "", ".row > summary span"),
    tests: filter(long, "t/2999", "", ".tests td:first-child"),
    people: filter(graded, "张7", "", "#people tbody th"),
  };
  graded.querySelector("#people tbody tr:not([hidden]) a").click();
  seen.opened = shown(graded, ".row[open]").map(it => it.dataset.who);
  document.body.textContent = "SEEN" + encodeURIComponent(JSON.stringify(seen));
};
</script>"""


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, text):
        self.text += text


@pytest.fixture
def browse(tmp_path):
    browser = next(filter(None, map(shutil.which, ("google-chrome", "chromium", "chromium-browser"))), None)
    if not browser:
        (pytest.fail if IN_CI else pytest.skip)("needs Chromium")

    def dump(page):
        own = [f"--user-data-dir={tmp_path / 'profile'}", *["--no-sandbox"] * (os.geteuid() == 0)]
        command = [browser, *FLAGS.split(), *own, page.as_uri()]
        return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=150, check=True).stdout

    return dump


def result(name, tests=3, fails=False, problem="p", **fields):
    verdicts = [Verdict.AC] * (tests - fails) + [Verdict.WA] * fails
    outcomes = [
        TestResult(name=f"t/{n}", verdict=it, time_ms=n, memory_kb=9000) for n, it in enumerate(verdicts)
    ]
    usual = {"tests": tuple(outcomes), "test_count": tests, "limits": Limits(), "language": "python"}
    return Result(problem=problem, solution=name, verdict=verdicts[-1], **usual | fields)


def hostile_report():
    def text(label):
        return f"{label}:{HOSTILE}"

    difference = Difference(
        verdict=Verdict.WA,
        cause=text("cause"),
        line=1,
        column=1,
        expected=text("a"),
        received="1 \r\u200b\udcff",
    )
    test = TestResult(
        name=text("test"),
        verdict=Verdict.WA,
        message=text("message"),
        difference=difference,
        stderr=text("stderr") + "\x1b[31m\0" + "x" * 500,
        transcript=text("transcript"),
    )
    example = Counterexample(test="t", case=2, input=text("input"), expected="", got="", note=text("note"))
    group = GroupResult(name=text("group"), points=40, score=12.5, verdict=Verdict.WA)
    failed = Result(
        problem=text("problem"),
        solution=text("file"),
        language="c",
        verdict=Verdict.WA,
        who=text("who"),
        tests=(test,),
        limits=Limits(),
        counterexample=example,
        groups=(group,),
        score=12.5,
    )
    errors, warnings = ((Diagnostic("f", 1, text(kind)),) for kind in ("error", "warning"))
    return Grades(results=(failed,), errors=errors, warnings=warnings)


def test_on_a_phone_text_stays_text_and_large_reports_can_be_filtered(tmp_path, browse):
    reports = [
        hostile_report(),
        Report(results=tuple(result(f"s{n}.py", 40, n % 5 == 0) for n in range(500))),
        Report(results=(result("a.py", 3000),)),
        Grades(results=tuple(result("a", 1, n % 3 == 0, f"p{n % 9}", who=f"张{n // 9}") for n in range(90))),
    ]
    frames = ""
    for number, report in enumerate(reports):
        page = b"".join(stream_html(report)) if isinstance(report, Grades) else render_html(report)
        (tmp_path / f"{number}.html").write_bytes(page)
        assert len(page) < 700_000
        frames += f'<iframe width="390" src="{number}.html"></iframe>'
    (tmp_path / "driver.html").write_text('<meta charset="utf-8">' + DRIVER + frames, "utf-8")
    seen = json.loads(unquote(re.search(r"SEEN(%[^<]+)", browse(tmp_path / "driver.html"))[1]))

    assert "owned" not in seen["title"] and seen["elements"] == 1
    for label in [
        "cause",
        "test",
        "message",
        "stderr",
        "transcript",
        "input",
        "note",
        "group",
        "problem",
        "file",
        "who",
        "error",
        "warning",
    ]:
        assert f"{label}:{HOSTILE}" in seen["text"]
    for shown in ("1 \\r\\u200b\\xff", "\\x1b[31m\\0", "12.5 / 40", "case 2 of t"):
        assert shown in seen["text"]
    assert max(seen["overflow"]) <= 0 and seen["styled"] == "sticky"
    assert (seen["failures"], seen["named"], seen["tests"]) == (100, ["s499.py"], ["t/2999"])
    assert seen["people"] == seen["opened"] == ["张7"]


def test_a_real_run_whose_output_and_name_are_html(write, cli, browse):
    name = "<img src=x onerror=alert(1)>.py"
    source = f"import sys\nprint({HOSTILE!r})\nprint('<b>log</b>', file=sys.stderr)\n"
    root = write({"tests/1.in": "1\n", "tests/1.out": "<i>2</i>\n", name: source})
    for _ in range(2):  # the second run replaces the first one's page
        assert cli("submit", "tests", name, "--html", "r.html").returncode == 1
    page = Page(dom := browse(root / "r.html"))
    assert page.tags.count("script") == 1 and "img" not in page.tags and "svg" in page.tags
    assert all(text in page.text for text in (name, "<i>2</i>", "<b>log</b>", "</pre></title><script>"))
    assert '<search id="filter">' in dom  # the policy let our script run, which shows the filter
    assert not re.search(r"https?:|url\(|@import", dom)


def test_a_page_of_the_users_own_is_kept_and_an_error_reaches_the_report(write, cli):
    own = '<!DOCTYPE html>\n<html lang="en">\n<title>judge report</title>'
    root = write({"index.html": own})
    done = cli("submit", "nim", "a.py", "--html", "index.html")
    assert done.returncode == 2 and "not a report" in done.stderr
    assert (root / "index.html").read_text() == own
    text = Page(cli("submit", "no-such-problem", "a.py", "--html", "-").stdout).text
    assert "FAILED: nothing was judged" in text and "there is no problem" in text


def test_the_best_attempt_counts_and_abridged_tests_are_not_called_unrun():
    attempts = [("ann", "p", True), ("bob", "p", True), ("bob", "p", False), ("bob", "q", True)]
    results = [result("a", 1, fails, problem, who=who, test_count=50) for who, problem, fails in attempts]
    html = b"".join(stream_html(Grades(results=tuple(results), people=("ann", "bob", "cy")))).decode()
    table = Page(html[html.index("<tbody>") : html.index("</table>")].replace("<t", " <t")).text
    assert table.split() == ["bob", "1", "AC", "WA", "ann", "0", "WA", "cy", "0"]
    assert 'class="unrun"' not in html


def test_a_point_lies_on_the_limit_line_when_it_uses_the_limit():
    test = TestResult(name="t", verdict=Verdict.AC, time_ms=500, memory_kb=1024)
    results = (
        Result(
            problem="p",
            solution="a",
            language="c",
            verdict=Verdict.AC,
            tests=(test,),
            limits=Limits(0.5, 1 << 20),
        ),
    )
    html = render_html(Report(results=results)).decode()
    lines = re.search(r'class="limit" d="M(\d+) \d+V\d+M\d+ (\d+)H', html).groups()
    assert re.findall(r'<use href="#passed" x="(\d+)" y="(\d+)"', html) == [lines]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(st.sampled_from("<>&u/ \n\r\ta\0\u200b\udc80中")), st.none() | st.integers(0, 9))
def test_data_holds_only_our_marks_and_nothing_unseen(text, at):
    page = Page(str(data(text, at)))
    assert set(page.tags) <= {"u", "mark"} and page.tags.count("mark") == (at is not None)
    assert page.text.replace("\n", "").isprintable() and not re.search("^ | $|  ", page.text, re.MULTILINE)
    assert all(page.text.count(character) == text.count(character) for character in "<>&中")


def test_the_plot_measures_a_test_by_its_groups_limits():
    def place(**fields):
        test = TestResult(name="a", verdict=Verdict.AC, **fields)
        result = Result(
            problem="p",
            solution="a",
            language="c",
            verdict=Verdict.AC,
            limits=Limits(1, 1 << 20),
            tests=(test,),
        )
        [point] = plot([result]).points
        return point.x, point.y

    assert place(time_ms=2000, memory_kb=2048, limits=Limits(4, 4 << 20)) == place(time_ms=500, memory_kb=512)
