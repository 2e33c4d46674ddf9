"""Which of a description's bounds no test reaches."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from judge.inputs.grammar import Grammar, grammar_of
from judge.inputs.records import Description
from judge.inputs.terms import CASE, applied, literal
from judge.inputs.validate import parse
from judge.inputs.walk import Frame, Term
from judge.parsing.phrases import counted

_Goal = tuple[str, Term | int]  # in words, and what a test must hold: a condition, or a number of cases


def unreached_bounds(description: Description, texts: Iterable[str]) -> list[str]:
    """In words. The texts are valid files; they are read only until every bound is reached."""
    grammar = grammar_of(description)
    goals = list(_goals(grammar))
    for text in texts:
        cases, file = parse(description, text), Frame((), [1])
        file.values = {key: [[case[key] for case in cases]] for key in grammar.keys}
        file.values[grammar.terms.index(CASE).key] = [[1] * len(cases)]
        goals = [
            (words, goal)
            for words, goal in goals
            if (goal != len(cases) if isinstance(goal, int) else file.holds(applied("not", goal)))
        ]
        if not goals:
            break
    return list(dict.fromkeys(words for words, _ in goals))


def _goals(grammar: Grammar) -> Iterator[_Goal]:
    cases = grammar.description.cases
    if cases.kind != "single" and cases.capped:
        for count in (cases.low, cases.high):
            yield f"a file of {counted(count, 'case')}", count
    for name, domain in grammar.description.domains.items():
        value, (low, high) = grammar.terms.measure(name), grammar.bounds[name]
        for option in domain.options:
            yield f"{name} = {option}", applied("==", value, literal(option))
        # A bound such as n/2 may lie between two values: it is reached by the last one within it.
        step = literal(Fraction(1, 10**domain.decimals) if domain.decimals else 1)
        if domain.kind != "choice":
            yield f"the least {value.key} of {domain.text}", applied("<", applied("-", value, step), low)
        if domain.kind != "choice" and domain.capped:
            yield f"the greatest {value.key} of {domain.text}", applied(">", applied("+", value, step), high)
    for condition in grammar.description.conditions:
        parts = [it.term for it in grammar.rules if it.kind == "condition" and it.text == condition.text]
        for place, part in enumerate(parts, 1):
            if part.op not in ("<", "<=", ">", ">="):
                continue
            # An inequality is reached where it only just holds.
            less, more = part.args if "<" in part.op else part.args[::-1]
            words = f"the edge of {f'part {place} of ' * (len(parts) > 1)}{condition.text}"
            if "=" in part.op:
                yield words, applied("==", less, more)
            elif less.kind == more.kind == "integer":
                yield words, applied("<=", more, applied("+", less, 1))
