"""Which mistakes are made in C and C++, and where. Nothing here is compiled."""

import random
from pathlib import Path

import pytest

from judge.commands.audit.c.directives import without_comments
from judge.commands.audit.c.hosting import with_mutants, with_probes
from judge.commands.audit.c.listing import list_mutants
from judge.commands.audit.c.outline import Outline
from judge.commands.audit.c.syntax import Code

SOLUTIONS = sorted((Path(__file__).parents[4] / "solutions").glob("*/*.c*"))
TOP = """\
#define rep(i, n) for (int i = 0; i < (n); i++)
#define F(i, a, b) for (int i = a; i <= b; i++)
#define pick(a, b, c, d, ...) d
#define REP(...) pick(__VA_ARGS__, F, rep)(__VA_ARGS__)
#define forever for (;;)
#define READ(x) int x; cin >> x
#define debug(x) cerr << x
#define sp << " " <<
typedef long long ll;
"""


def outlined(text, is_cpp=True):
    return Outline(Code(text, without_comments(text), is_cpp=is_cpp))


def mutated(text):
    """Each change, with the whole text that it makes."""
    outline = outlined(text)
    mutants = list_mutants(outline, range(len(outline.probes)))
    return {it.change: (it, text[: it.start] + it.text + text[it.end :]) for it in mutants}


@pytest.mark.parametrize(
    ("body", "change"),
    [
        ("x = a + b;", "x = a + b -> x = a - b"),
        ("x = a+-b;", "x = a+-b -> x = a - -b"),
        ("x += b; /* 注释 */ y -= b;", "y -= b -> y += b"),
        ("if (a < b && c) f();", "a < b && c -> a <= b && c"),
        ("if (a < b && c) f();", "a < b && c -> c"),
        ("if (a) f();", "a -> 0"),
        ("f(500);", "f(500) -> f(499)"),
        ("f(1'000);", "f(1'000) -> f(1001)"),
        ("x = y-0;", "x = y-0 -> x = y-(-1)"),
        ('puts("YES");', 'puts("YES") -> puts("YES?")'),
        ("for (int i = l; i < r; i++) f();", "i = l -> i = l + 1"),
        ("while (lo < hi) { hi = mid; }", "hi = mid -> hi = mid - 1"),
        ("sort(a, a + n);", "sort(a, a + n) -> sort(a, a + n - 1)"),
        ("rep(i, n) f();", "rep(i, n) -> rep(i, n + 1)"),
        ("rep(i, n) F(j, i, m) { f(); }", "F(j, i, m) -> F(j, i + 1, m)"),
        ("REP(i, 1, n) f();", "REP(i, 1, n) -> REP(i, 0, n)"),
        ("auto less = [](int a) { return a < k; };", "a < k -> a <= k"),
        ("forever x++;", "x++ -> x--"),
        ("cout << a sp b + c;", "cout << a sp b + c -> cout << a sp b - c"),
        ("g[i].clear();", "dropped: g[i].clear()"),
        ("while (a) break;", "break -> continue"),
        ("x = std::min(a, b);", "x = std::min(a, b) -> x = std::max(a, b)"),
        ("chmin(a, b); chmax(c, d);", "chmin(a, b) -> chmax(a, b)"),
        ("f(lower_bound(a, b, x));", "f(lower_bound(a, b, x)) -> f(upper_bound(a, b, x))"),
        ("f([&](int a) { return a < k; });", "a < k -> a <= k"),
        ("x = 1LL * a * b;", "x = 1LL * a * b -> x = a * b"),
        ("x = (ll)a * b;", "x = (ll)a * b -> x = a * b"),
        ("x = static_cast<ll>(a) * b;", "x = static_cast<ll>(a) * b -> x = a * b"),
        ("x = 1LL << k;", "x = 1LL << k -> x = 1 << k"),
        ("x = (a + b) % MOD;", "x = (a + b) % MOD -> x = (a + b)"),
        ("(x += a) %= MOD;", "(x += a) %= MOD -> (x += a)"),
        ("x = 2LL * a * b;", "x = 2LL * a * b -> x = 2 * a * b"),
        ("x = 0LL + a + b;", "x = 0LL + a + b -> x = 0 + a + b"),
        *(("a = 0, b = 0, c = 0;", f"dropped: {name} = 0") for name in "abc"),
        ("x %= MOD;", "dropped: x %= MOD"),
        ("x = 1e18;", "x = 1e18 -> x = 1000000000"),
        ("x = -LLONG_MAX;", "x = -LLONG_MAX -> x = -1000000000"),
        ("x = 0x3f3f3f3f;", "x = 0x3f3f3f3f -> x = 1000000"),
        ("memset(d, 0x3f, sizeof d);", "memset(d, 0x3f, sizeof d) -> memset(d, 1, sizeof d)"),
        ("vector<int> a(200005);", "a(200005) -> a(100002)"),
    ],
)
def test_a_mistake_is_made_on_its_own_line_and_shares_a_build(body, change):
    mutant, _ = mutated(f"{TOP}int main() {{\n{body}\n}}")[change]
    assert (mutant.line, mutant.needs_own_build) == (TOP.count("\n") + 2, False)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("void f() { long long s = 0; }", "void f() { int s = 0; }"),
        ("void f() { vector<uint64_t> s; }", "void f() { vector<unsigned> s; }"),
        ("void f() { double s = g(); }", "void f() { float s = g(); }"),
        ("using L = long long; L f() { return 1; }", "using L = int; L f() { return 1; }"),
        ("using L = long long; L f() { return 1; }", "using L = long long; int f() { return 1; }"),
        ("#define int long long\nint f() { return 1; }", "\nint f() { return 1; }"),
        ("#define int long long\nvoid f() { int s; }", "#define int long long\nvoid f() { signed s; }"),
        ("struct S { long long v; }; void f() { S().v; }", "struct S { int v; }; void f() { S().v; }"),
        ("long f(long); long f(long x) { g(); }", "int f(long); int f(long x) { g(); }"),
        ("long f(long = 1); long f(long x) { g(); }", "long f(int = 1); long f(int x) { g(); }"),
        (
            "struct S { int v = 5; constexpr S() {} }; void f() { S().v; }",
            "struct S { int v = 6; constexpr S() {} }; void f() { S().v; }",
        ),
        ("int a[1000]; void f() { a; }", "int a[500]; void f() { a; }"),
        ("#define N 100\nint a[N]; void f() { a; }", "#define N 50\nint a[N]; void f() { a; }"),
        ("const int N = 99; int t[4 * N]; void f() { t; }", "const int N = 99; int t[198]; void f() { t; }"),
        ("void f() { array<int, 64> a; }", "void f() { array<int, 32> a; }"),
        ("constexpr long I = 1L << 60; void f() { I; }", "constexpr long I = 1000000000; void f() { I; }"),
        ("const int inf = 1e9 + 7; void f() { inf; }", "const int inf = 1000000; void f() { inf; }"),
        ("void f() { long s = 0, m = 1L << 60; }", "void f() { int s = 0, m = 1L << 60; }"),
        ("void f() { for (long i = 2; i * i < n;); }", "void f() { for (int i = 2; i * i < n;); }"),
        ("int main() { while (t--) { string s; } }", "int main() { while (t--) { static string s; } }"),
        ("int main() { while (t--) { int s = 0; } }", "int main() { while (t--) { static int s = 0; } }"),
        (
            "void go() { set<int> s; } int main() { while (t--) go(); }",
            "void go() { static set<int> s; } int main() { while (t--) go(); }",
        ),
        (
            'void f() { long long s; scanf("%d%lld", &n, &s); printf("%lld %lf", s, s * .5); }',
            'void f() { int s; scanf("%d%d", &n, &s); printf("%lld %lf", (long long)(s), s * .5); }',
        ),
        (
            'long x; void f(long x) {g();} void g() { scanf("%ld", &x); }',
            'long x; void f(int x) {g();} void g() { scanf("%ld", &x); }',
        ),
        (
            'struct P { long x; }; void f(long x) { P p; scanf("%ld%ld%ld", &p.x, &x, a + x); }',
            'struct P { long x; }; void f(int x) { P p; scanf("%ld%d%ld", &p.x, &x, a + x); }',
        ),
        (
            'void f(pair<long, double> v[]) { for (auto p : v) scanf("%ld%lf", &p.first, &p.second); }',
            'void f(pair<int, double> v[]) { for (auto p : v) scanf("%d%lf", &p.first, &p.second); }',
        ),
        (
            'using L = long; using V = vector<L>; void f(V v) { scanf("%ld", &v[0]); }',
            'using L = int; using V = vector<L>; void f(V v) { scanf("%d", &v[0]); }',
        ),
    ],
)
def test_a_mistake_in_a_declaration_needs_a_build_of_its_own(before, after):
    assert after in [text for mutant, text in mutated(before).values() if mutant.needs_own_build]


def test_code_with_no_say_in_the_answer_is_left_alone():
    body = "ios::sync_with_stdio(0); cin.tie(0); READ(n); debug(n + 1); assert(n < 5); return 0;"
    body += 'FILE *in = fopen("a.in", "r");'
    unused = "const ll INF = 1e18; ll spare[1000]; struct Tree { ll n = 1; };"
    assert mutated(f"{TOP}{unused}\nint main() {{ {body} }}") == {}


def test_a_modulus_is_no_infinity():
    assert list(mutated("const int P = 1e9 + 7; int main() { return P; }")) == [
        "P = 1e9 + 7 -> P = 1000000008"
    ]


def test_only_executed_statements_are_mutated():
    outline = outlined("void f() {\n a++;\n b++;\n}")
    assert {mutant.line for mutant in list_mutants(outline, {1})} == {3}


def test_what_the_parser_cannot_read_is_named_and_the_rest_is_mutated():
    text = "void f() {\n a++;\n b = x $ @ y;\n c++;\n}"
    assert outlined(text).unread == {3}
    assert {mutant.line for mutant, _ in mutated(text).values()} == {2, 4}


def test_c_may_use_the_keywords_of_cpp_as_names():
    outline = outlined("void f() { int new, class;\n for (class = 0; class < new; class++) g(); }", False)
    assert "class < new -> class <= new" in [it.change for it in list_mutants(outline, range(3))]


def test_a_mutant_knows_the_numbers_that_guard_it():
    mutant, _ = mutated("const int K = 2e5 + 7; void f() { if (n == K) g(-3); }")["dropped: g(-3)"]
    assert {200007, -3} <= set(mutant.numbers)


def test_a_very_long_expression_is_no_trouble():
    assert "dropped: g()" in mutated(f"void f() {{ g(); x = {' + '.join(['a'] * 1500)}; }}")


@pytest.mark.parametrize("path", SOLUTIONS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_damaged_text_never_breaks_the_mutator(path):
    chance, whole = random.Random(path.name), TOP + path.read_text()
    for cut in (0, 3, 30):
        start = chance.randrange(len(whole))
        text = whole[:start] + whole[start + cut :]
        outline = outlined(text)
        mutants = list_mutants(outline, range(len(outline.probes)))
        sites = {site: [it for it in mutants if mutants[it] == site] for site in mutants.values() if site}
        assert len(with_mutants(outline.code, sites)[1]) == sum(map(bool, mutants.values()))
        assert with_probes(outline, ()).text().count("JUDGE_RAN(") == len(outline.probes) + 1
        assert all(it.text != text[it.start : it.end] and len(it.change) <= 80 for it in mutants)
        assert cut or (len(mutants) > 5 and not outline.unread)
