# ruff: noqa: E501
"""What each form of the grammar allows, and that every source keeps to it."""

import zlib
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
from described import described
from random_descriptions import random_description

from judge.inputs.cases import render
from judge.inputs.describe import describe
from judge.inputs.generation.entries import Entry
from judge.inputs.generation.plan import generate
from judge.inputs.shape import INPUT
from judge.inputs.shrinking import OutOfTime, Shrinker
from judge.inputs.validate import parse, validate
from judge.model import ProblemError
from judge.parsing.shapes import MapOf, read_yaml

BLOCKS = read_yaml(Path(__file__).parents[1] / "fixtures" / "generation.yaml", MapOf(INPUT))
GRAPH = r'{format: "n m\n(u v)[m]", values: {n: 1..%s, m: 0..%s, "u, v": 1..n}, require: [%s]}'


def graph(require, n=9, m=9):
    return GRAPH % (n, m, require)


def polygon(kind):
    return rf'{{format: "n\n(x y)[n]", values: {{n: 3..9, "x, y": 0..9}}, require: ["{kind}(x, y)"]}}'


@pytest.mark.parametrize(
    ("block", "good", "bad", "line"),
    [
        ('{format: "k (x y)[k]", values: {"k, x, y": 0..3}}', "2 1 2 3 0\n", "2 1 2 3\n", 1),
        ('{format: "((x y)[2])", values: {"x, y": 0..3}}', "1 2 3 0\n", "1 2\n3 0\n", 1),
        (r'{format: "(\nk\na[k]\n)[2]", values: {"k, a": 0..3}}', "0\n\n1\n3\n", "1\n3\n2\n3 4\n", 4),
        (r'{format: "k[2]\n(a[k])[2]", values: {"k, a": 1..3}}', "1 2\n3\n3 3\n", "1 2\n3 3\n3\n", 2),
        ('{format: "p[3]", values: {p: 1..index}}', "1 2 3\n", "1 3 3\n", 1),
        ('{format: "(a[index])[2]", values: {a: index..2}}', "1\n1 2\n", "1\n2 1\n", 2),
        ('{format: "index a[2]", values: {index: 1..5, a: 1..index}}', "5 5 5\n", "1 1 2\n", 1),
        ('{format: "count a[count]", values: {"count, a": 1..5}, require: ["count(a, 5) < count"]}', "1 4\n", "1 5\n", 1),
        (r'{format: "s\nn", values: {s: {chars: a, length: 0..2}, n: 1..5}}', "\n5\n", "5\n", 1),
        (r'{format: "(s)[2]", values: {s: {chars: "a ", length: 1..4}}}', " a  \n \n", "a\n a  a\n", 2),
        ('{format: s, values: {s: {pattern: "[1-9][0-9]*"}}}', "1" * 500 + "\n", "01\n", 1),
        (r'''{format: "'go' x", values: {x: 1..5}}''', "go 5\n", "stop 5\n", 1),
        ('{format: "(a)[3]", values: {a: {range: 1..5, sorted: descending}}}', "3\n3\n1\n", "3\n4\n1\n", 2),
        (r'{format: "(a[2])[2]", values: {a: 0..1}, require: ["count(a, 1) == 1"]}', "0 0\n0 1\n", "1 0\n0 1\n", 2),
        ("""{format: "(s)[2]", values: {s: {chars: ab, length: 2}}, require: ["at(s, 2, 1) == 'b'"]}""", "aa\nba\n", "bb\nab\n", 2),
        (r'{format: "(x)[2]\nin[3]", values: {"x, in": 1..5}, require: [x in in]}', "3\n3\n1 3 1\n", "1\n2\n1 3 1\n", 2),
        (r'{format: "a[2]\nx", values: {"x, a": 1..5}, require: [x not in a]}', "1 2\n3\n", "1 2\n2\n", 2),
        (r'{format: "(a b)[3]", values: {"a, b": 1..5}, require: ["permutation(a, b)"]}', "1 2\n1 1\n2 1\n", "1 2\n1 1\n2 2\n", 1),
        (r'{format: "s t", values: {"s, t": {chars: ab, length: 1..3}}, require: ["permutation(s, t)"]}', "aab aba\n", "aab abb\n", 1),
        (r'{format: "a[3] s", values: {a: 1..5, s: {chars: a-z, length: 3}}, require: [unique(a) == unique(s)]}', "1 5 1 zzy\n", "1 5 1 zzz\n", 1),
        ('{format: "n k", values: {n: 1..999, k: "1..min(10^9, factorial(n))"}}', "999 1000000000\n", "3 7\n", 1),
        (r'{format: "a[3]", values: {a: 1..9}, require: ["at(a, index) + 1 < at(a, index + 1)"]}', "1 3 5\n", "1 3 4\n", 1),
        (polygon("convex"), "4\n0 0\n1 0\n2 0\n0 1\n", "3\n0 0\n0 1\n1 0\n", 2),
        (polygon("convex"), "3\n0 1\n0 0\n1 0\n", "3\n0 0\n2 0\n1 0\n", 2),
        (polygon("convex"), "5\n1 0\n3 0\n4 2\n2 4\n0 2\n", "5\n1 0\n4 2\n0 2\n3 0\n2 4\n", 2),
        (polygon("strictly_convex"), "3\n0 0\n2 0\n0 1\n", "4\n0 0\n1 0\n2 0\n0 1\n", 2),
        ("""{format: "(s)[2]", values: {s: {chars: abc, length: 2}}, require: ["connected(s, 'ab')"]}""", "ca\nbb\n", "ca\nbc\n", 2),
        (graph("connected(n, u, v)"), "3 2\n1 2\n3 2\n", "3 2\n1 2\n2 1\n", 2),
        (graph("acyclic(n, u, v)"), "3 3\n1 2\n2 3\n1 3\n", "3 3\n1 2\n2 3\n3 1\n", 2),
        (graph("reaches(n, u, v, 1, n)"), "3 2\n2 3\n1 2\n", "3 2\n1 2\n3 2\n", 2),
        (graph("simple(u, v)"), "3 2\n1 2\n1 3\n", "3 3\n1 2\n1 3\n2 1\n", 4),
        (graph("simple(u, v)"), "1 0\n", "3 2\n1 2\n3 3\n", 3),
        (graph("distinct(u, v)"), "2 3\n1 2\n2 1\n1 1\n", "2 3\n1 2\n2 1\n1 2\n", 4),
    ],
)  # fmt: skip
def test_what_a_form_allows(block, good, bad, line):
    description = described(block)
    assert validate(description, good) == []
    assert render(description, parse(description, good)) == good
    with pytest.raises(ProblemError) as refusal:
        validate(description, bad)
    assert refusal.value.diagnostic.line == line


@pytest.mark.parametrize(
    ("require", "edges"),
    [
        ("connected(n, u, v), simple(u, v)", 435),
        ("acyclic(n, u, v), reaches(n, u, v, 1, n), distinct(u, v)", 435),
        ("reaches(n, u, v, 1, n), reaches(n, u, v, n, 1), distinct(u, v), u != v", 870),
        ("connected(n, u, v), reaches(n, u, v, 2, n), simple(u, v), u < v", 435),
        ("distinct(u, v)", 900),
    ],
)
def test_conditions_combine_on_complete_graphs(require, edges):
    description = described(graph(require, 30, 9999))
    files = [generate(description, Entry(name="large"), number) for number in range(1, 21)]
    assert [(file.cases[0]["n"], file.hindrance) for file in files] == [(30, "")] * 20
    assert Counter(file.cases[0]["m"] for file in files)[edges] >= 15
    assert not any(validate(description, render(description, file.cases)) for file in files)


@pytest.mark.parametrize(
    ("name", "size", "least"),
    [
        ("members", "n", 200),
        ("varied", "n", 300),
        ("polygons", "n", 500),
        ("island", "h", 40),
        ("dictionary", "n", 30),
    ],
)
def test_conditions_on_whole_lists_are_met_at_full_size(name, size, least):
    files = [generate(describe(BLOCKS[name], None), Entry(name="large"), it) for it in range(1, 21)]
    assert [it.hindrance for it in files] == [""] * 20
    assert sum(it.cases[0][size] >= least for it in files) >= 5


def test_inner_lists_are_short_in_some_files_and_long_in_others():
    cases = [
        generate(describe(BLOCKS["lists"], None), Entry(name="large"), it).cases[0] for it in range(1, 21)
    ]
    assert {max(case["n"] for case in cases), max(sum(case["k"]) for case in cases)} == {900}
    assert max(max(case["k"]) for case in cases) > 100
    assert any(min(case["k"]) > 20 for case in cases)


def shrunk(description, cases, fails, most_ticks):
    ticks = iter(range(most_ticks))

    def tick():
        if next(ticks, None) is None:
            raise OutOfTime

    shrinker = Shrinker(description, cases, lambda text: fails(parse(description, text)), tick)
    with suppress(OutOfTime):
        shrinker.find_case()
        shrinker.shrink()
    return shrinker


def has_fork(*ends):
    return max(Counter(end for column in ends for end in column).values(), default=0) >= 3


@pytest.mark.parametrize(
    ("name", "is_bad", "smallest"),
    [
        ("inline", lambda it: max(it["x"], default=0) > 50, {"k": 1, "x": [51]}),
        ("groups", lambda it: any(map(has_fork, it["u"], it["v"])), {"m": 1, "n": [4], "e": [3]}),
        ("parents", lambda it: has_fork(it["p"]), {"n": 4, "q": 1, "p": [1, 1, 1]}),
        ("triangle", lambda it: any(3 in row for row in it["a"]), {"a": [[0], [0, 0], [0, 0, 3]]}),
        ("dag", lambda it: has_fork(it["u"]), {"n": 4, "m": 3}),
        ("roads", lambda it: it["m"] >= it["n"], {"n": 3, "m": 3}),
        ("island", lambda it: "#" in "".join(it["row"]), {"h": 2, "w": 2}),
        ("polygons", lambda it: it["n"] > 3, {"n": 4, "m": 3}),
        ("varied", lambda it: it["k"] > 1, {"n": 2, "k": 2}),
        ("members", lambda it: it["a"] != it["b"], {"n": 2, "q": 1}),
        ("lines", lambda it: " " in it["line"] and "ab" in it["id"], {"line": " ", "s": "", "id": "Aab0"}),
    ],
)
def test_the_new_forms_shrink(name, is_bad, smallest):
    description = describe(BLOCKS[name], None)
    files = (generate(description, Entry(name="random"), number).cases[:1] for number in range(3, 99))
    cases = next(it for it in files if is_bad(it[0]))
    (best,) = shrunk(description, cases, lambda it: any(map(is_bad, it)), 2500).best
    assert {key: best[key] for key in smallest} == smallest


@pytest.mark.parametrize("seed", range(14))
def test_on_a_random_description_whatever_is_generated_or_shrunk_validates(seed):
    description = random_description(random := Random(seed))
    for name in ("large", "bounds", "random"):
        cases = generate(description, Entry(name=name), random.randint(1, 20)).cases
        assert parse(description, render(description, cases)) == cases
    first = cases[:1]
    text = shrunk(
        description, first, lambda it: it == first or zlib.crc32(repr(it).encode()) % 3 == 0, 60
    ).text()
    assert validate(description, text) == []
