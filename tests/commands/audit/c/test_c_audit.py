"""`judge audit` on C and C++ references, with real compilers."""

import pytest

from judge.commands.audit import killing
from judge.commands.audit.auditing import audit
from judge.commands.audit.view import show_audit
from judge.engine import Engine
from judge.engine.options import Options
from judge.problem.workspace import Workspace

SEARCH = """\
#include <cstdio>
int main() {
    int n, x, a[9] = {};
    scanf("%d %d", &n, &x);
    for (int i = 0; i < n; i++) scanf("%d", a + i);
    int lo = 0, hi = n;
    while (lo < hi) {
        int mid = (lo + hi) / 2;
        if (a[mid] < x) lo = mid + 1;
        else hi = mid;
    }
    printf("%d\\n", lo);
}
"""
SUM = """\
#include <stdio.h>
int main(void) {
    int n, a;
    long long sum = 0;
    for (scanf("%d", &n); n--; sum += a) scanf("%d", &a);
    printf("%lld\\n", sum);
}
"""
CONTEST = """\
#include <cstdio>
#define int long long
#define rep(i, n) for (int i = 0; i < (n); i++)
#define READ(x) int x; scanf("%lld", &x)
#define elif else if
#ifdef LOCAL
void trace() { if (1) {
#else
void trace() { if (0) {
#endif
}}
constexpr int twice(int x) { return 2 * x; }
constexpr int K = twice(3);
struct Pair { int v; Pair operator+(Pair other) const { return {v + other.v}; } };
template <class T> T doubled(T x) { return x + x; }
int unused(int x) {
    return x * x;
}
signed main() {
    READ(n);
    auto big = [&](int i) { return i >= K; };
    Pair total{0};
    rep(i, n)
        if (big(i)) total.v += 100;
        elif (i == 1) total = doubled(total);
        else total.v++;
    printf("%lld\\n", total.v);
}
"""


@pytest.fixture
def problem(write, few_inputs):
    def make(source, spec, sample, answer, name="reference.cpp", more=None):
        files = {
            "problem.yaml": f"time_limit: 0.05s\n{spec}",
            "samples/1.in": sample,
            "samples/1.out": answer,
        }
        root = write({f"problems/p/{file}": text for file, text in files.items()} | (more or {}))
        return write({f"solutions/p/{name}": source}) and root

    return make


def audited(root, seed=1, fix=False):
    with Engine(Workspace(root), Options()) as engine:
        report = audit(engine, [], seed, fix)
    assert not report.errors
    return report


def described(lines, values):
    return f"generate: []\ninput:\n  format: |\n    {lines}\n  values: {{{values}}}\n"


def test_a_binary_search_with_only_its_sample_has_holes_until_they_are_fixed(problem):
    spec = described("n x a[n]", "n: 1..8, x: 1..9, a: {range: 1..9, sorted: true}")
    root = problem(SEARCH, spec, "5 4 1 3 5 7 9\n", "2\n")
    holes = {hole.change: hole for hole in audited(root, fix=True).audits[0].holes}
    tie = holes["a[mid] < x -> a[mid] <= x"]
    assert (tie.line, tie.proof.input, tie.proof.expected, tie.proof.got) == (9, "1 1 1\n", "0\n", "1\n")
    assert "hi = n -> hi = n - 1" in holes
    assert audited(root).status == 0


def test_an_overflow_at_full_size_is_a_hole_whose_input_is_stored_and_not_printed(problem, capsys):
    root = problem(SUM, described("n a[n]", "n: 1..220, a: -1..10^7"), "3 1 3 -1\n", "3\n", "reference.c")
    report = audited(root, fix=True)
    (hole,) = [it for it in report.audits[0].holes if it.change == "long long sum = 0 -> int sum = 0"]
    stored = (root / hole.proof.saved).read_text()
    assert sum(map(int, stored.split()[1:])) >= 2**31
    show_audit(report)
    said = capsys.readouterr().out
    assert f"({len(stored):,} bytes, not shown)" in said
    assert "10000000" not in said


def test_contest_code_is_mutated_where_it_runs_and_what_does_not_compile_is_counted(problem, monkeypatch):
    monkeypatch.setattr(killing, "MOST_OWN_BUILDS", 1)
    (found,) = audited(problem(CONTEST, "", "4\n", "4\n")).audits
    assert [(it.lines, it.functions) for it in found.unexecuted] == [
        ((9,), ("trace",)),
        ((17,), ("unused",)),
        ((24,), ()),
    ]
    assert found.uncompiled == 2  # a Pair has no `-` and no `*`
    changes = [it.change for it in found.survivors]
    assert {"i >= K -> i > K", "i == 1 -> 0"} <= set(changes)
    assert not any("rep(" in change for change in changes)
    assert found.killed >= 15
    assert not any("100" in it.change or it.line == 17 for it in found.survivors)
    assert not any("parser" in note for note in found.notes)


def test_a_narrowed_variable_changes_nothing_but_its_range(problem):
    source = """#include <algorithm>
    #include <cstdio>
    int main() {
        long long n;
        scanf("%lld", &n);
        printf("%.1lf %lld\\n", std::max(n * 0.5, 1.0), std::max(n, 1LL));
    }"""
    (found,) = audited(problem(source, "", "3\n", "1.5 3\n")).audits
    assert "long long n -> int n" in [it.change for it in found.survivors]


def test_a_mistake_that_changes_the_type_of_a_lambda_is_built_alone(problem):
    source = """#include <cstdio>
    int main() {
        auto square = [](int a) { return 1LL * a * a; };
        printf("%d\\n", square(getchar()) == 100);
    }"""
    (found,) = audited(problem(source, "", "\n", "1\n")).audits
    assert not found.uncompiled
    assert "1LL * a * a -> a * a" in [it.change for it in found.survivors]


def test_a_mistake_in_the_first_value_of_a_global_takes_effect(problem):
    source = """#include <cstdio>
    int first = 7;
    const int steps[] = {20};
    struct Node { int next = 300; } nodes[2];
    int main() {
        static int calls = 40;
        const char letter = 'a';
        printf("%d %d %d %d %c\\n", first, *steps, nodes->next, calls, letter);
    }"""
    (found,) = audited(problem(source, "", "\n", "7 20 300 40 a\n")).audits
    assert found.mutants >= 9
    assert not found.survivors


def test_past_the_most_mutants_a_seeded_sample_is_taken(problem, monkeypatch):
    monkeypatch.setattr(killing, "MOST_MUTANTS", 6)
    idle = "".join(f"int v{it} = {it};" for it in range(20))
    root = problem(f"int main(void) {{ {idle} }}", "", "\n", "", "reference.c")
    first, again, other = (audited(root, seed).audits[0] for seed in (1, 1, 2))
    assert (first.mutants, first.unsampled) == (6, 34)
    assert any("sample of 6 of the 40 edits, by seed 1" in note for note in first.notes)
    assert first == again
    assert first.survivors != other.survivors


def test_a_shared_build_that_fails_unmutated_kills_nothing(problem, monkeypatch):
    monkeypatch.setattr(killing, "_MOST_SPLITS", 1)
    source = """#include <cstdio>
    volatile int idle;
    int main() {
        idle = 7;
        char c{};
        auto e = !c;
        printf("%zu\\n", sizeof e);
    }"""
    (found,) = audited(problem(source, "", "\n", "1\n")).audits
    assert {"idle = 7 -> idle = 8", "dropped: idle = 7"} <= {it.change for it in found.survivors}


def test_what_only_the_shared_build_does_is_no_kill_and_no_hole(problem):
    source = """#include <stdio.h>
    #include <time.h>
    int main(void) {
        int n;
        volatile int extra = 0;
        if (scanf("%d", &n)) {}
    #ifdef JUDGE_AMONG
        if (n == 1) while (clock() < CLOCKS_PER_SEC / 16) {}
        else n += extra;
    #endif
        printf("%d\\n", n);
    }"""
    (found,) = audited(problem(source, described("n", "n: 1..2"), "1\n", "1\n", "reference.c")).audits
    assert "extra = 0 -> extra = 1" in [it.change for it in found.survivors]
    assert not found.holes


def test_an_input_on_which_the_reference_is_undefined_proves_nothing(problem):
    source = '#include <stdio.h>\nint main() { int n; scanf("%d", &n); printf("%d\\n", n * n * n); }'
    wrong = {"solutions/p/wrong_answer/a.py": "print(int(input()) ** 3)\n"}
    root = problem(source, described("n", "n: 1290..1291"), "1290\n", f"{1290**3}\n", "reference.c", wrong)
    spec = root / "problems/p/problem.yaml"
    spec.write_text(spec.read_text().replace("0.05s", "1s"))
    (found,) = audited(root).audits
    assert [it.proof for it in found.wrong_solutions] == [None]
    assert "undefined behaviour" in found.notes[0]
