"""`judge pdf`, read back with another library."""

import sys
import unicodedata
from functools import partial

import pytest
import typst
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from judge.commands.formats.pdf.formulas import formula
from judge.commands.formats.pdf.typesetting import Typesetter
from judge.commands.registry import judge
from judge.model import ProblemError

SAMPLE = {"problems/a/samples/1.in": "1\n17 25\n", "problems/a/samples/1.out": "4242\n"}
SPEC = """title: Сумма чисел
time_limit: 1500ms
input: {format: "t\\na b", values: {t: 1..9, a: 1..2*10^5, b: 1..2*10^5}, require: [a != b]}
groups: [{name: everything, points: 73, tests: "*"}]
"""
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="20"><text y="15">drawn</text></svg>'


@pytest.fixture
def pdf(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def typeset(files, *names):
        write(SAMPLE | files)
        done = CliRunner().invoke(judge, ["pdf", *names, "--out", "out.pdf"], catch_exceptions=False)
        pages = [page.extract_text() for page in PdfReader("out.pdf").pages]
        return ["".join(unicodedata.normalize("NFKC", page).split()) for page in pages], done.stderr

    return typeset


def test_a_statement_has_all_its_parts(pdf):
    statement = "Дано $\\frac{x}{y} \\le z$.\n\n![caption](in/f.svg)\n\n## Note\nwhy"
    files = {
        "problems/a/problem.yaml": SPEC,
        "problems/a/statement.md": statement,
        "problems/a/in/f.svg": SVG,
    }
    [page], warnings = pdf(files)
    parts = ["Суммачисел", "1.5s,256MB", "Дано", "≤z", "drawn", "caption", "1≤a,b≤2·105", "a≠b"]
    parts += ["everything73", "1725", "4242", "why"]
    assert sorted(filter(page.count, parts), key=page.index) == parts, page
    assert warnings == ""


def test_constraints_and_subtasks_read_as_a_setter_writes_them(pdf):
    spec = """input:
  format: "n\\np[n]\\n(s)[n]"
  values: {n: 2..1e5, p: 1..index, s: {chars: .S, length: n}}
  require: ["sum(p) <= n*n // 2", prime(n), 'count(s, "S") == 1', "at(p, n) > sum(p) % 2"]
groups: [{name: few, points: 30, values: {n: 2..9}, time_limit: 1s}, {name: rest, points: 70}]"""
    [page], warnings = pdf({"problems/a/problem.yaml": spec, "problems/a/statement.md": "\\fbox{x}"})
    parts = ["2≤n≤105", "1≤pi≤i", "|si|=n", "∑pi≤⌊n⋅n/2⌋", "nisprime", "Soccursexactlyonce"]
    parts += ["p[n]>(∑pi)mod2", "few302≤n≤91s,256MB", "rest70Nofurtherconstraints2s"]
    assert [it for it in parts if it not in page.replace("·", "⋅")] == [], page
    assert "`\\fbox` is LaTeX" in warnings


def test_conditions_on_whole_lists_are_put_in_words(pdf):
    spec = """input:
  format: "n k\\n(x y)[n]\\n(s)[n]"
  values: {n: 3..9, k: 1..factorial(n), "x, y": 0..99, s: {chars: .S, length: n}}
  require: [k not in x, unique(x) <= 5, "convex(x, y)", 'connected(s, "S")']"""
    [page], _ = pdf({"problems/a/problem.yaml": spec})
    parts = ["1≤k≤n!", "kisnotamongthevaluesofx", "xholdsatmost5different", "aconvexpolygon", "cellswithSare"]
    assert [it for it in parts if it not in page] == [], page


def test_a_booklet_has_a_cover_and_the_order_given(pdf):
    (cover, first, second), warnings = pdf({}, "wythoff", "a")
    assert "A.Wythoff" in cover and first.startswith("A.Wythoff") and second.startswith("B.a")
    assert "there is no statement" in warnings


def test_text_is_never_code_and_reads_no_other_file(pdf):
    code = '#panic("x")#read("/etc/passwd")@a<b>//c'
    statement = f"# {code}\n\n{code}\n\n`{code}` $\\text{{#panic(1)}}$ $\\nope{{#panic(2)}}$\n\n"
    statement += "![](../../secret.svg) ![](broken.png)"
    files = {"problems/a/statement.md": statement, "secret.svg": SVG, "problems/a/broken.png": "no"}
    [page], warnings = pdf(files | {"problems/a/samples/1.out": code})
    assert page.count(code) == 4 and "#panic(1)" in page and "\\nope{#panic(2)}" in page
    assert "drawn" not in page
    assert "statement.md:5: the formula" in warnings and warnings.count("is left out") == 2


def test_a_missing_font_is_named(pdf, monkeypatch):
    monkeypatch.setattr(typst, "Fonts", partial(typst.Fonts, include_system_fonts=False))
    _, warnings = pdf({"problems/a/statement.md": "取石子 Игра"})
    assert "取 子 石" in warnings and "Noto Serif CJK" in warnings and warnings.count("warning") == 1


def test_only_its_own_pdf_is_replaced(pdf, tmp_path):
    assert pdf({}) == pdf({})
    with pytest.raises(ProblemError, match="would replace"):
        pdf({"out.pdf": "%PDF-1.7\nsomebody's work"})
    assert "somebody" in (tmp_path / "out.pdf").read_text()


def test_without_the_extra_it_says_what_to_install(pdf, monkeypatch):
    monkeypatch.setitem(sys.modules, "judge.commands.formats.pdf.statement", None)
    with pytest.raises(ProblemError, match=r"pn-judge\[pdf\]"):
        pdf({})


PIECES = r"""a 12 + ^ _ { } {x} ( ) & \\ \frac \sqrt \left( \right) \binom \hat \text{é} \sum \mathbf ' \, #
\overline \begin{cases} \end{cases} \begin{pmatrix}1&2\end{pmatrix} \begin{matrix}\end{matrix}
\boxed \limits"""


@settings(derandomize=True, max_examples=5, deadline=None, database=None)
@given(st.lists(st.lists(st.sampled_from(PIECES.split()), max_size=7), min_size=100, max_size=100))
def test_any_formula_is_refused_or_can_be_laid_out(tmp_path_factory, formulas):
    body = []
    for pieces in [*formulas, *([r"\sqrt{" * depth, "x", "}" * depth] for depth in range(12))]:
        try:
            body.append(["formula", formula(" ".join(pieces)), False])
        except ValueError:
            continue
    empty = {part: [] for part in ("facts", "notes", "constraints", "subtasks", "samples")}
    data = {"title": "", "problems": [empty | {"title": "t", "body": body}]}
    assert Typesetter(tmp_path_factory.getbasetemp()).booklet(data).startswith(b"%PDF")
