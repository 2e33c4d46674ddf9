import re
import tracemalloc
from fractions import Fraction
from itertools import chain, cycle, repeat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.compare import compare
from judge.model import MB, Comparison, Tolerance

EXACT, LINES, TOKENS = Comparison(), Comparison("lines"), Comparison("tokens")
CLOSE = Comparison("tokens", tolerance=Tolerance(1e-6, 1e-6))
quick = settings(derandomize=True, deadline=None, max_examples=400, database=None)


def chunked(data, sizes=(MB,)):
    data = data.encode() if isinstance(data, str) else data

    def chunks():
        at = 0
        for size in cycle(sizes):
            if at >= len(data):
                return
            yield data[at : at + size]
            yield b""
            at += size

    return chunks


def difference(expected, received, comparison=EXACT):
    whole = compare(chunked(expected), chunked(received), comparison)
    assert whole == compare(chunked(expected, [1]), chunked(received, [2, 1]), comparison)
    return whole


@pytest.mark.parametrize(
    ("expected", "received", "comparison"),
    [
        ("a\r\nb\r\n", "a\nb\n", EXACT),
        ("a\nb\n", "a\r\nb\r\n\r\n", EXACT),
        ("a\n", "a", EXACT),
        ("", "\n", EXACT),
        ("a\nb\n", "a \t\nb  \n \n", LINES),
        ("a\nb\n", "\n a\tb", TOKENS),
        ("Yes\n", "YES\n", Comparison(ignore_case=True)),
        ("0.3", "0.300001", CLOSE),
        ("0.0", "-0.0", CLOSE),
        ("2", "2.0000001", CLOSE),
        ("x 1000000000.0", "x\n1.000001e9", CLOSE),
        ("10000000", "10000001", Comparison("tokens", tolerance=Tolerance(0, 1e-6, integers=True))),
    ],
)
def test_accepted(expected, received, comparison):
    assert difference(expected, received, comparison) is None


@pytest.mark.parametrize(
    ("expected", "received", "verdict", "line", "column", "cause"),
    [
        ("a\nb\n", "a\nb \n", "PE", 2, 2, "a blank at the end of the line"),
        ("a\nb\n", "a\r\nb \r\n", "PE", 2, 2, "a blank at the end of the line"),
        ("a\n", "\na\n", "PE", 1, 1, "an extra blank line"),
        ("a\n\nb\n", "a\nb\n", "PE", 2, 1, "a blank line is missing"),
        ("a\nb\n", "a b\n", "PE", 1, 2, "a line break is missing"),
        ("a b\n", "a\nb\n", "PE", 1, 2, "should go on"),
        ("a b\n", "a  b\n", "PE", 1, 3, "spacing"),
        ("a\nb\n", "a\rb\n", "PE", 1, 2, "carriage return"),
        ("a \n", "a\n", "PE", 1, 2, "the answer file"),
        ("first\n", "First\n", "WA", 1, 1, "only the letter case differs"),
        ("Wonderful!\n", "Wonderful！\n", "WA", 1, 10, "full-width"),
        ("先手赢\n", "先手赢\n".encode("gbk"), "WA", 1, 1, "GBK"),
        ("先手赢\n", "先手输\n", "WA", 1, 3, "the value differs"),
        ("a\n", "a\0\n", "WA", 1, 2, "NUL"),
        ("a\n", "\ufeffa\n", "WA", 1, 1, "byte order mark"),
        ("a\n", "\x1b[31ma\n", "WA", 1, 1, "escape"),
        ("1 23\n", "12 3\n", "WA", 1, 2, "split"),
        ("1 23\n", "123\n", "WA", 1, 2, "split"),
        ("a\nb\nc\n", "a\nc\nb\n", "WA", 2, 1, "different order"),
        ("0\n1\n1\n", "1\n0\n1\n", "WA", 1, 1, "the value differs"),
        ("5\n", "Enter n: 5\n", "WA", 1, 1, "prompt"),
        ("a\n", "", "WA", 1, 1, "no output"),
        ("a\nb\nc\n", "a\n", "WA", 2, 1, "too few lines: 2 lines missing"),
        ("a\nb\nc\n", "a\nc\n", "WA", 2, 1, "too few lines: 2 for 3"),
        ("a b\n", "a\n", "WA", 1, 2, "ends early"),
        ("a\n", "a\nb\n", "WA", 2, 1, "1 extra line at the end"),
        ("", "a\n", "WA", 1, 1, "the answer file is empty, and the output is not"),
        ("a\n", "a b\n", "WA", 1, 3, "extra output"),
        ("a\nb\nc\n", "a \nb\nd\n", "WA", 3, 1, "the value differs"),
    ],
)
def test_place_and_cause(expected, received, verdict, line, column, cause):
    found = difference(expected, received)
    assert (found.verdict, found.line, found.column) == (verdict, line, column)
    assert cause in found.cause
    assert found.answer_at_fault == (cause == "the answer file")


@pytest.mark.parametrize(
    ("expected", "received"),
    [
        ("1.0", "nan"),
        ("1.0", "inf"),
        ("1e999", "2e999"),
        ("10", "1_0"),
        ("10.0", "1_0"),
        (str(10**18), str(10**18 + 1)),
        ("0.3", "0.3000010000000000000001"),
        ("1.0", "1e" + "9" * 30),
        ("1.0 2.0", "1.0"),
    ],
)
def test_outside_the_tolerance(expected, received):
    assert difference(expected, received, CLOSE).verdict == "WA"


def test_a_line_past_the_end_is_none():
    assert difference("a\nb\n", "a\n").received is None
    assert difference("a\n", "a\nb\n").expected is None


def test_all_byte_values_give_encodable_text():
    found = difference("a\n", bytes(reversed(range(256))))
    assert found.received.encode().startswith(b"\\xff\\xfe")


def test_a_long_line_is_cut_between_characters():
    found = difference("先" * 500 + "赢" + "手" * 500, "先" * 500 + "输" + "手" * 500)
    assert found.column == 501
    assert re.fullmatch("…先+输手+…", found.received)
    assert (found.expected[found.expected_at], found.received[found.received_at]) == ("赢", "输")


@pytest.mark.parametrize("comparison", [EXACT, LINES, TOKENS, CLOSE])
@pytest.mark.parametrize("filler", [b"7", b" "])
def test_memory_is_bounded_on_one_huge_run(comparison, filler):
    block = filler * (MB // 8)

    def stream(head, tail):
        return lambda: chain([head], repeat(block, 64), [tail])

    tracemalloc.start()
    found = compare(stream(b"a 1", b"2"), stream(b"a  \n1", b"3"), comparison)
    same = compare(stream(b"a\n1", b"2"), stream(b"a\r\n1", b"2"), comparison)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (found.verdict, found.line, same) == ("WA", 2, None)
    assert peak < 4 * MB


def naive_verdict(expected, received, comparison):
    def canonical(text):
        text = text.replace(b"\r\n", b"\n")
        if comparison.mode == "lines":
            text = b"\n".join(line.rstrip() for line in text.split(b"\n"))
        return text.rstrip(b"\n")

    if comparison.ignore_case:
        expected, received = expected.lower(), received.lower()
    if expected.split() != received.split():
        return "WA"
    return "AC" if comparison.mode == "tokens" or canonical(expected) == canonical(received) else "PE"


gaps = st.sampled_from([b"", b" ", b"\n", b"\r\n", b"\r", b" \n", b"\t \r\n", b"   ", b"\n\n", b"\v\f"])
words = st.sampled_from([b"a", b"A", b"1", "赢".encode(), "输".encode(), b"\xff", b"\0"])
pieces = st.one_of((words | gaps).map(lambda same: (same, same)), st.tuples(gaps, gaps))
sizes = st.lists(st.integers(1, 9), min_size=1, max_size=3)
comparisons = st.builds(Comparison, st.sampled_from(["exact", "lines", "tokens"]), st.booleans(), st.none())


@quick
@given(st.lists(pieces, max_size=10), st.lists(st.tuples(words, words | gaps), max_size=1), st.data())
def test_agrees_with_a_naive_model_however_chunked(pairs, changes, data):
    at = data.draw(st.integers(0, len(pairs)))
    expected, received = (
        b"".join(pair[side] for pair in pairs[:at] + changes + pairs[at:]) for side in (0, 1)
    )
    comparison = data.draw(comparisons)
    found = compare(chunked(expected, data.draw(sizes)), chunked(received, data.draw(sizes)), comparison)
    assert (found.verdict if found else "AC") == naive_verdict(expected, received, comparison)
    assert found == compare(chunked(expected), chunked(received), comparison)
    if found and found.received is not None:
        line = re.split(b"\r?\n", received)[found.line - 1]
        assert found.received == line.decode(errors="backslashreplace")


@quick
@given(st.integers(-(10**12), 10**12), st.integers(-12, 12), sizes)
def test_tolerance_agrees_with_fractions(value, step, sizes):
    expected, received = f"{value}e-7", f"{value + step}e-7"
    comparison = Comparison("tokens", tolerance=Tolerance(absolute=1e-6))
    found = compare(chunked(f"x {expected}\n", sizes), chunked(f" x\n{received}", sizes), comparison)
    assert (found is None) == (abs(Fraction(expected) - Fraction(received)) <= Fraction("1e-6"))
