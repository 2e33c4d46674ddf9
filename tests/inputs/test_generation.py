"""Whatever is generated validates, reaches full size, and never changes."""

import hashlib
from itertools import islice, product
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from judge.inputs.cases import render
from judge.inputs.describe import describe
from judge.inputs.generation import files, plan
from judge.inputs.generation.entries import Entry, planned
from judge.inputs.generation.enumeration import enumerate_cases
from judge.inputs.generation.plan import generate, random_files
from judge.inputs.operators import STRUCTURES
from judge.inputs.shape import INPUT
from judge.inputs.validate import is_valid, validate
from judge.model import ProblemError
from judge.parsing.shapes import AtLine, MapOf, read_yaml

BLOCKS = read_yaml(Path(__file__).parents[1] / "fixtures" / "generation.yaml", MapOf(INPUT))
FORMATS = {name: describe(block, None) for name, block in BLOCKS.items()}


def described(format, *require, **values):
    block = {
        "format": AtLine(format, 1),
        "values": {name: AtLine(value, 2) for name, value in values.items()},
        "require": [AtLine(condition, 3) for condition in require],
    }
    return describe(block, None)


def large(name, number):
    return generate(FORMATS[name], Entry(name="large"), number).cases


def test_the_plan_is_valid_and_has_the_same_bytes_everywhere():
    digest = hashlib.sha256()
    for place, (name, description) in enumerate(FORMATS.items()):
        for entry in planned(None, description):
            for number in range(1 + place % 5, entry.count + 1, 5):  # each format takes a fifth of the files
                text = render(description, generate(description, entry, number).cases)
                assert validate(description, text, f"{name} {entry.test_name(number)}") == []
                digest.update(text.encode())
    assert digest.hexdigest()[:16] == "017edacd1de5c80d", "users' locks hold these bytes: add a new plan"


def test_the_plan_keeps_its_bytes_for_a_users_entries_and_at_the_cap(monkeypatch):
    for module in (plan, files):
        monkeypatch.setattr(module, "SIZE_CAP", 1500)
    digest = hashlib.sha256(str(Entry(name="program").seed(2)).encode())
    for description, (name, number) in product(FORMATS.values(), [("own", 1), ("large", 2), ("large", 7)]):
        digest.update(render(description, generate(description, Entry(name=name), number).cases).encode())
    assert digest.hexdigest()[:16] == "d212286858600bb6"


def test_the_formats_of_the_golden_tests_use_every_form():
    def operators(expr):
        return {expr.op}.union(*map(operators, expr.args))

    every = FORMATS.values()
    domains = [domain for it in every for domain in it.domains.values()]
    used = set().union(*(operators(condition.expr) for it in every for condition in it.conditions))
    assert {it.cases.kind for it in every} == {"single", "count", "until", "eof"}
    assert {domain.kind for domain in domains} == {"integer", "decimal", "string", "choice"}
    for order in ("distinct", "sorted"):
        assert {it.kind for it in domains if getattr(it, order)} >= {"integer", "decimal", "string"}
    assert used >= {
        "sum",
        "min",
        "max",
        "xor",
        "len",
        "count",
        "total",
        *STRUCTURES.keys() - {"sorted", "descending"},
        "abs",
        "or",
        "not",
        "%",
        "//",
        "/",
        "!=",
        "==",
    }


def test_a_file_has_the_fewest_cases_allowed():
    assert len(generate(FORMATS["pairs"], Entry(name="bounds"), 2).cases) == 1
    assert len(generate(FORMATS["logic"], Entry(name="bounds"), 2).cases) >= 3


def test_some_random_grids_are_square_and_some_graphs_dense():
    def shapes(name, *sizes):
        cases = (generate(FORMATS[name], Entry(name="random"), number).cases[0] for number in range(1, 15))
        return [[case[size] for size in sizes] for case in cases]

    assert sum(3 <= min(shape) <= max(shape) <= 50 for shape in shapes("grid", "h", "w")) >= 5
    assert sum(3 <= n <= 2 * m <= 100 for n, m in shapes("graph", "n", "m")) >= 5


@pytest.mark.parametrize("name", ["residue", "spread"])
def test_a_condition_that_chance_rarely_meets_holds_at_full_size(name):
    assert {large(name, number)[0]["n"] for number in range(1, 7)} == {500}


def test_a_large_file_that_comes_out_small_names_the_condition():
    description = described("n\na[n]", "xor(a) == sum(a)", n="1..1000", a="1..10^9")
    assert "xor(a) == sum(a)" in generate(description, Entry(name="large"), 1).hindrance
    assert not generate(FORMATS["total"], Entry(name="large"), 1).hindrance


@pytest.mark.parametrize("name", FORMATS)
def test_random_files_are_valid(name, monkeypatch):
    monkeypatch.setattr(plan, "_MODEST", 400)
    assert all(is_valid(FORMATS[name], cases) for cases in islice(random_files(FORMATS[name], 7), 0, 28, 2))


def test_the_seed_decides_the_files():
    first, again, other = (list(islice(random_files(FORMATS["pairs"], seed), 23)) for seed in (1, 1, 2))
    assert first == again != other
    assert first[0][0] == {"n": 1, "m": 1}


def test_a_total_goes_to_one_huge_case_and_to_many():
    assert [case["n"] for case in large("total", 1)] == [2000]
    assert [case["n"] for case in large("total", 2)] == [2] * 1000


def test_a_product_is_filled_tall_square_and_wide():
    shapes = [(case["h"], case["w"]) for number in (5, 1, 14) for case in large("grid", number)]
    assert shapes == [(10_000, 1), (100, 100), (1, 10_000)]


def test_trees_include_a_star_and_a_path():
    def greatest_degree(case):
        ends = case["u"] + case["v"]
        return max(map(ends.count, set(ends)))

    assert [greatest_degree(large("tree", number)[0]) for number in (5, 3)] == [1999, 2]


@pytest.mark.parametrize("name", ["distinct", "sums", "balanced", "rooted", "graph", "queries", "windows"])
def test_conditions_hold_at_full_size(name):
    assert {large(name, number)[0]["n"] for number in (1, 4, 6)} == {2000}


def test_the_cap_is_reported_only_when_it_bites(monkeypatch):
    for module in (plan, files):
        monkeypatch.setattr(module, "SIZE_CAP", 5000)
    many = generate(FORMATS["balanced"], Entry(name="large"), 2)
    assert many.capped
    assert sum(case["n"] + 1 for case in many.cases) <= 5000
    assert not generate(FORMATS["total"], Entry(name="large"), 1).capped


@pytest.mark.parametrize("condition", ["sum(a) < n", "xor(a) == 64", "n * n == 2", "a % 7 == 8"])
def test_an_impossible_condition_is_named(condition, monkeypatch):
    monkeypatch.setattr(files, "_ATTEMPTS", 30)
    description = described("n\na[n]", condition, n="1..10^5", a="1..50")
    with pytest.raises(ProblemError, match="found no way") as raised:
        generate(description, Entry(name="random"), 1)
    assert condition in str(raised.value)
    assert raised.value.diagnostic.line == 3


def test_enumeration_is_complete_and_smallest_first():
    description = described("n\na[n]", "sum(a) != 4", n="1..3", a="-1..2")
    found = enumerate_cases(description, 1000)
    expected = [a for n in (1, 2, 3) for a in product(range(-1, 3), repeat=n) if sum(a) != 4]
    assert found.complete
    assert sorted(tuple(case["a"]) for case in found.cases) == sorted(expected)
    assert found.cases[0] == {"n": 1, "a": [0]}
    assert not enumerate_cases(description, len(expected) - 1).complete


def test_enumeration_finds_every_labelled_tree():
    description = described("n\n(u v)[n-1]", "tree(n, u, v)", "u < v", n="4", u="1..n", v="1..n")
    cases = enumerate_cases(description, 1000).cases
    assert len({frozenset(zip(case["u"], case["v"], strict=True)) for case in cases}) == 16


CONDITIONS = [
    "l <= r", "l != r", "l + r <= n", "r - l > 1", "l * r <= 20", "k < n", "n * q <= 30", "sum(a) <= 25",
    "sum(a) == k", "xor(a) != 0", "min(a) == 2", "a != k", "a * 2 <= n", "n % 2 == 0", "l < r or r == 1",
    "len(s) >= k", "total(q) <= 5", "sum(r) <= 9",
]  # fmt: skip


@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(CONDITIONS), max_size=3, unique=True),
    st.sampled_from(["1..9", "-3..n", "k..10^9"]),
    st.booleans(),
    st.booleans(),
    st.sampled_from(["(l r)[q]", "(1 l r | 2 l | 3 r)[q]"]),
    st.sampled_from(["bounds", "small", "ties", "random", "large", "own"]),
    st.integers(1, 6),
)
def test_any_mix_of_conditions_gives_a_valid_file_or_an_error(
    require, span, distinct, order, rows, name, number
):
    values = {"n": "1..12", "q": "0..8", "k": "1..30", "l": "1..n", "r": "1..n"}
    values["a"] = {"range": span, "distinct": distinct, "sorted": order}
    description = described(f"n q k s\na[n]\n{rows}", *require, s={"chars": "ab", "length": "1..9"}, **values)
    try:
        cases = generate(description, Entry(name=name), number).cases
    except ProblemError:
        assume(False)
    assert validate(description, render(description, cases)) == []


def test_a_tree_with_an_edge_for_each_vertex_is_refused():
    with pytest.raises(ProblemError, match="one edge fewer"):
        described("n\n(u v)[n]", "tree(n, u, v)", n="1..10^5", u="1..n", v="1..n")


def test_retries_of_what_cannot_be_met_stay_small(monkeypatch):
    sizes, draw = [], files.Drawer.case
    monkeypatch.setattr(files.Drawer, "case", lambda *args: sizes.append(args[2]["#size"]) or draw(*args))
    monkeypatch.setattr(files, "_ATTEMPTS", 40)
    description = described("n\n(u v)[n+1]", "tree(n, u, v)", n="1..10^5", u="1..n", v="1..n")
    with pytest.raises(ProblemError, match="found no way"):
        generate(description, Entry(name="ties"), 1)
    assert max(sizes) < 10_000
