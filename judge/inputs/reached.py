"""Which of a description's bounds no test reaches."""

from collections.abc import Iterable, Iterator

from judge.inputs.expressions import conjuncts
from judge.inputs.levels import Meanings
from judge.inputs.records import Condition, Description, Domain, Expr
from judge.inputs.table import Table
from judge.inputs.validate import table_of

_Goal = tuple[str, Expr | int]  # in words, and what a test must hold: a condition, or a number of cases
_ONE = Expr("int", text="1")


def unreached_bounds(description: Description, texts: Iterable[str]) -> list[str]:
    """In words. The texts are valid files; they are read only until every bound is reached."""
    goals = list(_goals(description))
    for text in texts:
        table = table_of(description, text)
        goals = [goal for goal in goals if not _is_met(goal[1], table)]
        if not goals:
            break
    return list(dict.fromkeys(words for words, _ in goals))


def _is_met(goal: Expr | int, table: Table) -> bool:
    if isinstance(goal, int):
        return goal == table.case_count
    return any(table.values(goal, table.meanings.level(goal)))


def _goals(description: Description) -> Iterator[_Goal]:
    cases = description.cases
    if cases.kind != "single" and cases.capped:
        for count in (cases.low, cases.high):
            yield f"a file of {count} case{'s' * (count != 1)}", count
    for name, domain in description.domains.items():
        yield from _ends(name, domain)
    meanings = Meanings(description.lines, description.domains)
    for condition in description.conditions:
        yield from _edges(condition, meanings)


def _ends(name: str, domain: Domain) -> Iterator[_Goal]:
    value = Expr("name", text=name)
    if domain.kind == "choice":
        for option in domain.options:
            leaf = Expr("int" if isinstance(option, int) else "text", text=str(option))
            yield f"{name} = {option}", Expr("==", (value, leaf))
        return
    if domain.kind == "string":
        name, value = f"len({name})", Expr("len", (value,))
    # A bound such as n/2 may lie between two values: it is reached by the last one within it.
    step = Expr("decimal", text=f"1e-{domain.decimals}") if domain.decimals else _ONE
    yield f"the least {name} of {domain.text}", Expr("<", (Expr("-", (value, step)), domain.low))
    yield f"the greatest {name} of {domain.text}", Expr(">", (Expr("+", (value, step)), domain.high))


def _edges(condition: Condition, meanings: Meanings) -> Iterator[_Goal]:
    """An inequality is reached where it only just holds."""
    parts = list(conjuncts(condition.expr))
    for place, part in enumerate(parts, 1):
        if part.op not in ("<", "<=", ">", ">=") or not part.names:
            continue
        less, more = part.args if "<" in part.op else part.args[::-1]
        words = f"the edge of {f'part {place} of ' * (len(parts) > 1)}{condition.text}"
        if "=" in part.op:
            yield words, Expr("==", (less, more))
        elif meanings.kind(less) == meanings.kind(more) == "integer":
            yield words, Expr("<=", (more, Expr("+", (less, _ONE))))
