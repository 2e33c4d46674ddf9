"""Description -> the steps that `walk` takes, each with the rules that can be decided there."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from judge.inputs.operators import FOLDS, OPERATORS
from judge.inputs.records import Case, Description, Domain, Node, nodes_of
from judge.inputs.terms import CASE, Level, Terms, applied, conjuncts_of, parts_of
from judge.inputs.walk import Frame, Rule, Source, Step, Term, walk
from judge.model import ProblemError
from judge.parsing.spelling import quoted

INTEGER = "(?:0|-?[1-9][0-9]{0,1300})"
_MOST_CACHED = 16
_cached: dict[int, "Grammar"] = {}


@contextmanager
def blaming(what: str, file: Path | None, line: int) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ProblemError(f"{what}: {error}", file, line) from None
    except ArithmeticError:
        raise ProblemError(f"{what}: it cannot be worked out; use smaller numbers", file, line) from None


def grammar_of(description: Description, file: Path | None = None) -> "Grammar":
    """Raises ProblemError if the description makes no sense."""
    if (found := _cached.get(id(description))) is None:
        if len(_cached) >= _MOST_CACHED:
            _cached.clear()
        found = _cached[id(description)] = Grammar(description, file)
    return found


def frame_of(values: Case) -> Frame:
    """Of one case, with these values known."""
    frame = Frame(CASE, [1])
    frame.values = {key: [value] for key, value in values.items()}
    return frame


class Grammar:
    def __init__(self, description: Description, file: Path | None) -> None:
        self.description, self._file = description, file
        self.terms = Terms(description)
        self.bounds: dict[str, tuple[Term, Term]] = {}
        self.rules: list[Rule] = []
        self.may_be_empty: set[str] = set()
        self.keys = list(description.lengths)  # of a Case
        body = self._steps(description.format, (), CASE, set())
        self.file = Step("repeat", body=body, level=CASE)
        for condition in description.conditions:
            with blaming(f"the condition {quoted(condition.text)}", file, condition.line):
                term = self.terms.condition(condition.expr)
                if term.kind != "condition" or not term.names:
                    raise ValueError("it says nothing of the input; compare a name, as in `a <= b`")
            self.rules += [Rule(part, condition.text, line=condition.line) for part in conjuncts_of(term)]
        _Placing(self).place([self.file])

    def case(self, source: Source, frame: Frame | None = None) -> Case:
        """One case, held to all but the rules on a whole file. Raises Broken."""
        frame = frame or Frame(CASE, [1])
        walk(self.file.body, frame, source)
        return {key: frame.values[key][0] for key in self.keys}

    def _steps(
        self, nodes: Iterable[Node], around: tuple[Node, ...], level: Level, read: set[str]
    ) -> list[Step]:
        return [self._step(node, around, level, read) for node in nodes]

    def _step(self, node: Node, around: tuple[Node, ...], level: Level, read: set[str]) -> Step:
        step, inside = Step(node.kind, node.text), (*around, node)
        if node.kind == "value":
            self._declare(step, around, level, read)
        elif node.kind == "choice":
            before = set(read)
            for option in node.body:
                step.body.append(self._step(option, inside, level, own := set(before)))
                read |= own
        else:
            if node.count:
                lines = (it for it in (*around, *(it for it, _ in nodes_of([node]))) if it.kind == "line")
                with blaming(f"the format line {quoted(next(lines).text)}", self._file, node.line):
                    step.count = self.terms.number(node.count, level, "a length")
                    _check_read(step.count, read)
                    if step.count.op == "constant" and not step.count.value >= 1:
                        raise ValueError("a fixed length is under 1; raise it, or remove what it counts")
                level = step.level = (*level, step.count.key)
                self.terms.lengths[level] = step.count
            step.body = self._steps(node.body, inside, level, read)
        return step

    def _declare(self, step: Step, around: tuple[Node, ...], level: Level, read: set[str]) -> None:
        name, domain = step.text, self.description.domains[step.text]
        is_new = name not in self.terms.named
        with blaming(f"the values of {quoted(name)}", self._file, domain.line):
            low, high = self.bounds[name] = self.terms.bounds(domain, level)
            for end in (low, high):
                _check_read(end, read)
            if not is_new and self.terms.named[name].level != level:
                raise ValueError("kinds of line hold it in lists of different lengths; use two names")
            if (domain.distinct or domain.sorted) and level == CASE:
                raise ValueError("`distinct` and `sorted` are for arrays and columns; remove them")
            term = self.terms.declare(name, level, around)
            _spell(step, domain)
            if domain.kind == "string":
                _fit_string(step, domain, around, (low, high))
                self.may_be_empty.update([name] * bool(step.lengths))
        read.add(name)
        measure, wanted = self.terms.measure(name), {}
        if domain.kind != "choice":
            wanted["low"] = applied("<=", low, measure)
            wanted |= {"high": applied("<=", measure, high)} if domain.capped else {}
        orders = {"distinct": domain.distinct, "descending" if domain.descending else "sorted": domain.sorted}
        wanted |= {order: applied(order, term) for order, is_wanted in orders.items() if is_wanted}
        self.rules += [
            Rule(it, domain.text, kind, name, domain.line) for kind, it in wanted.items() if is_new
        ]


def _check_read(term: Term, read: set[str]) -> None:
    if later := [name for name in term.names if name not in read]:
        raise ValueError(f"{quoted(later[0])} is not read before it; say this under `require`")


def _spell(step: Step, domain: Domain) -> None:
    if domain.kind == "choice":
        words = list(map(str, domain.options))
        step.type = "word" if isinstance(domain.options[0], str) else "integer"
        step.spelling, step.complaint = (
            "|".join(map(re.escape, words)),
            f"not one of {quoted(', '.join(words))}",
        )
    elif domain.pattern:
        step.type, step.spelling = "word", domain.pattern
        step.complaint = f"which does not match {quoted(domain.pattern)}"
    elif domain.kind == "string":
        step.type, step.spelling = "word", f"[{re.escape(domain.chars)}]*"
        step.complaint = f"is not among {quoted(domain.chars)}"
    elif domain.kind == "decimal":
        step.type, step.spelling = (
            "decimal",
            rf"-?(?:0|[1-9][0-9]{{0,1300}})(?:\.[0-9]{{1,{domain.decimals}}})?",
        )
        step.complaint = f"not a plain number with at most {domain.decimals} decimals"
    else:
        step.complaint = "not a plain integer (digits 0-9, no `+`, no leading zero)"


def string_places(name: str, around: tuple[Node, ...]) -> tuple[bool, bool]:
    """Whether the name ends its line, and whether it fills it."""
    inside = around[next(at for at, node in enumerate(around) if node.kind == "line") :]
    is_last = all(
        node.kind != "repeat" and (node.kind == "choice" or node.body[-1] is inner)
        for node, inner in pairwise(inside)
    )
    own = inside[-1]
    is_last = is_last and own.kind != "repeat" and own.body[-1] == Node("value", name)
    return is_last, is_last and len(inside) == len(own.body) == 1


def _fit_string(step: Step, domain: Domain, around: tuple[Node, ...], lengths: tuple[Term, Term]) -> None:
    is_last, is_alone = string_places(step.text, around)
    if " " in domain.chars:
        if not is_alone:
            raise ValueError("a string with blanks must fill its line; give it a line of its own in `format`")
        step.type = "line"
    is_fixed = lengths[0].op == "constant"
    if is_fixed and lengths[0].value < 1 and not is_last:
        raise ValueError("only the last value on a line can be empty; start `length` at 1")
    if is_last and not (is_fixed and lengths[0].value > 0):
        step.lengths = lengths


class _Placing:
    """Puts each rule at the first step after which it can be decided, and notes what must be kept for it."""

    def __init__(self, grammar: Grammar) -> None:
        self._rules = list(grammar.rules)
        terms = [*(rule.term for rule in self._rules), *grammar.terms.lengths.values()]
        self._folds = {part.key: part for term in terms for part in parts_of(term) if part.op in FOLDS}
        self._open: list[Step] = []
        self._homes: dict[str, list[Step]] = {}  # a key -> the repeats that it comes out of
        self._known: set[str] = set()

    def place(self, steps: list[Step]) -> list[str]:
        keys: list[str] = []
        for step in steps:
            if step.kind == "repeat":
                keys += self._repeat(step)
            elif step.kind == "choice":
                self._choice(step)
            elif step.kind == "value":
                for length in step.lengths:
                    self._use(length)
                step.keys = [self._yields(step.text)]
            else:
                step.keys = self.place(step.body)
            keys += step.keys
            level = self._open[-1].level if self._open else ()
            fitting = (rule for rule in self._rules if rule.term.level[: len(level)] == level)
            step.rules = [rule for rule in fitting if self._is_ready(rule.term, len(level))]
            for rule in step.rules:
                self._rules.remove(rule)
                self._use(rule.term)
        return keys

    def _yields(self, key: str) -> str:
        self._known.add(key)
        self._homes.setdefault(key, []).extend(self._open)
        return key

    def _repeat(self, step: Step) -> list[str]:
        if step.count:
            if not self._is_ready(step.count, len(self._open)):
                message = f"the length {quoted(step.count.key)} depends on values that come after it"
                raise ProblemError(f"{message}; use only what is read before")
            self._use(step.count)
        self._open.append(step)
        step.keys = self.place(step.body)
        for fold in self._folds.values():
            if fold.key not in self._known and fold.args[0].level == step.level:
                step.folds += [fold] * self._is_ready(fold.args[0], len(step.level))
        for fold in step.folds:
            self._use(fold.args[0])
        self._open.pop()
        return [self._yields(fold.key) for fold in step.folds]

    def _choice(self, step: Step) -> None:
        step.keys = [self._yields(step.text)]
        known, rules = self._known, self._rules
        all_known, left = set(known), list(rules)
        for option in step.body:
            self._known, self._rules = set(known), list(rules)
            option.keys = self.place(option.body)
            step.keys += [key for key in option.keys if key not in step.keys]
            all_known |= self._known
            left = [rule for rule in left if rule in self._rules]
        self._known, self._rules = all_known, left

    def _is_ready(self, term: Term, depth: int) -> bool:
        """`depth` repeats may still be under way around its names."""
        if term.key in self._known:
            return len({it for it in self._homes[term.key] if it in self._open}) <= depth
        if term.op not in OPERATORS and term.op != "index":
            depth = min(depth, len(term.level))
        return term.op != "name" and all(self._is_ready(arg, depth) for arg in term.args)

    def _use(self, term: Term) -> None:
        if term.key not in self._known:
            for arg in term.args:
                self._use(arg)
            return
        for home in self._homes[term.key]:
            if home not in self._open and term.key not in home.needed:
                home.needed.append(term.key)
