"""Descriptions drawn at random from the whole grammar. Some cannot be met, and a few make no sense."""

from itertools import count

from judge.inputs.describe import describe
from judge.parsing.shapes import AtLine


def random_description(random):
    """Raises ProblemError."""
    return describe(random_block(random), None)


def random_block(random):
    maker = _Maker(random)
    lines = maker.lines([], 0)
    cases = random.choice([None, None, {"count": "1..4"}, {"until": "eof", "count": "1..3"}, {"until": "-7"}])
    if cases and random.random() < 0.4:
        maker.require.append(f"total({maker.sizes[0]}) <= 14")
    block = {
        "format": AtLine("\n".join(lines), 1),
        "values": {name: AtLine(value, 2) for name, value in maker.values.items()},
        "require": [AtLine(condition, 3) for condition in maker.require],
    }
    return block | ({"cases": AtLine({key: AtLine(it, 4) for key, it in cases.items()}, 4)} if cases else {})


class _Maker:
    def __init__(self, random):
        self.pick, self.chance, self._numbers = random.choice, random.random, count()
        self.values, self.require, self.sizes = {}, [], []

    def name(self, value):
        self.values[name := f"v{next(self._numbers)}"] = value
        return name

    def maybe(self, share, *conditions):
        if self.chance() < share:
            self.require.append(self.pick(conditions))

    def size(self):
        self.sizes.append(self.name(self.pick(["1..6", "0..5", "2..9"])))
        return self.sizes[-1]

    def value(self, sizes, is_listed):
        n = self.pick(sizes)
        options = ["0..9", "-5..10^18", f"1..{n}+1", f"-{n}..{n}", {"one_of": ["L", "R"]}]
        options += [{"range": "-1..1", "decimals": "2"}, {"chars": "ab", "length": "1..4"}]
        options += [{"pattern": "a(b|cd)*[0-2]", "length": "2..7"}]
        if is_listed:
            options += ["1..index", f"index..index+{n}", {"range": "1..30", "distinct": True}]
            options += [{"range": "0..20", "sorted": self.pick([True, "descending"])}]
        name = self.name(value := self.pick(options))
        if value == "0..9" and is_listed:
            self.maybe(
                0.7, f"sum({name}) <= 12", f"count({name}, 3) <= 1", f"{name} != index", f"max({name}) > 4"
            )
        return name

    def along(self, sizes, depth, is_listed):
        words, sizes = [], list(sizes)
        for _ in range(self.pick([1, 2, 2, 3])):
            kind, n = self.chance(), self.pick([*sizes, "2", *["index"] * is_listed])
            if kind < 0.2:
                words.append(size := self.size())
                sizes.append(size)
            elif kind < 0.45:
                words.append(f"{self.value(sizes, True)}[{n}]")
            elif kind < 0.55 and depth < 2 and words:
                words.append(f"({self.along(sizes, depth + 1, True)})[{n}]")
            else:
                words.append(self.value(sizes, is_listed))
        return " ".join(words)

    def graph(self, n):
        m, u, v = self.name("0..12"), self.name(f"1..{n}"), self.name(f"1..{n}")
        if self.chance() < 0.25:
            self.require.append(f"tree({n}, {u}, {v})")
            return [m, f"({u} {v})[{n}-1]"]
        for condition in ("connected(N, U, V)", "acyclic(N, U, V)", "reaches(N, U, V, 1, N)"):
            self.maybe(0.4, condition.replace("N", n).replace("U", u).replace("V", v))
        self.maybe(0.6, f"simple({u}, {v})", f"distinct({u}, {v})")
        self.maybe(0.4, f"{u} < {v}", f"{u} != {v}", f"{u} <= {v}", f"{u} > {v}")
        return [m, f"({u} {v} {self.value([n], True)})[{m}]"]

    def related(self, n):
        a, b, k = self.name("0..9"), self.name("0..9"), self.name("1..3")
        self.maybe(1, f"permutation({a}, {b})", f"{a} in {b}", f"{b} in {a}", f"unique({b}) <= {k}")
        return [k, *self.pick([[f"({a} {b})[{n}]"], [f"{a}[{n}]", f"{b}[{n}]"]])]

    def lines(self, sizes, depth):
        sizes = [*sizes, self.size()]
        lines = [sizes[-1]]
        for _ in range(self.pick([1, 2, 3 - depth])):
            kind, n = self.chance(), self.pick(sizes)
            if kind < 0.2:
                lines.append(f"({self.along(sizes, depth, depth > 0)})")
            elif kind < 0.4:
                lines.append(f"({self.along(sizes, depth, True)})[{n}]")
            elif kind < 0.5:
                shared = self.value(sizes, True)
                lines.append(f"(1 {shared} {self.along(sizes, 2, True)} | ask {shared} | -)[{n}]")
            elif kind < 0.55:
                lines += self.related(n)
            elif kind < 0.7:
                lines += self.graph(n)
            elif kind < 0.8:
                row = self.name({"chars": ".#S", "length": self.pick(sizes)})
                self.maybe(
                    0.7, f'count({row}, "S") == 1', f'at({row}, 1, 1) == "."', f'connected({row}, ".S")'
                )
                lines.append(f"({row})[{n}]")
            elif kind < 0.87 or depth == 2:
                lines.append(self.name({"chars": self.pick(["ab ", "ab"]), "length": self.pick(["0..5", n])}))
            else:
                lines += ["(", *self.lines(sizes, depth + 1), f")[{n}]"]
        return lines
