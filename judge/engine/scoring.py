"""Test results -> a verdict and points, and which tests can still change them. Pure."""

from collections.abc import Sequence

from msgspec.structs import replace

from judge.model import GroupResult, Result, TestResult, Verdict
from judge.problem.groups import Group, all_needs
from judge.problem.record import Problem


class Scoreboard:
    def __init__(self, problem: Problem, all_tests: bool = False) -> None:
        self.tests: list[TestResult] = []
        self.is_over = False
        self._all_tests = all_tests
        self._groups = problem.groups
        self._needs = all_needs(problem.groups)
        self._holders = {
            it.name: [group for group in self._groups if group.holds(it)] for it in problem.tests
        }
        self._results: dict[str, list[TestResult]] = {group.name: [] for group in self._groups}
        self._failed: set[str] = set()
        self._lost: set[str] = set()  # groups that can earn nothing
        self._wants_all = True

    def wants(self, test: str) -> bool:
        """Once it is false for a test it stays so, and it is true up to the first failure."""
        return self._wants_all or any(group.name not in self._lost for group in self._holders[test])

    def add(self, result: TestResult) -> None:
        self.tests.append(result)
        if result.verdict != Verdict.AC and not self._all_tests:
            self._wants_all = False
            self.is_over = result.verdict == Verdict.JE or not self._groups
        for group in self._holders[result.name]:
            self._results[group.name].append(result)
            if result.verdict != Verdict.AC:
                self._failed.add(group.name)
                self._lost |= {name for name, needs in self._needs.items() if group.name in needs}
                if not group.each and not result.credit:
                    self._lost.add(group.name)

    def judged(self, result: Result, hints: Sequence[str]) -> Result:
        """`result` with the tests so far. `hints` tell better than a failure's own message why it failed."""
        failures = [test for test in self.tests if test.verdict != Verdict.AC]
        failures.sort(key=lambda test: test.verdict != Verdict.JE)  # a broken test is never passed over
        result = replace(result, verdict=Verdict.AC, tests=tuple(self.tests))
        if failures:
            verdict = failures[0].verdict
            hint = "" if verdict == Verdict.JE else "\n".join(hints)  # they are about the solution
            result = replace(result, verdict=verdict, message=hint or failures[0].message)
        return self.scored(result)

    def scored(self, result: Result) -> Result:
        if not self._groups or result.verdict == Verdict.JE:
            return result
        groups = tuple(map(self._result, self._groups))
        run = {test.name for test in result.tests}
        places = tuple(place for place, name in enumerate(self._holders) if name in run)
        return replace(result, score=round(sum(it.score for it in groups), 4), groups=groups, places=places)

    def _result(self, group: Group) -> GroupResult:
        results = self._results[group.name]
        size = sum(group in holders for holders in self._holders.values())
        credits = [float(it.verdict == Verdict.AC) if it.credit is None else it.credit for it in results]
        credits += [0] * (max(size, 1) - len(results))
        share = sum(credits) / len(credits) if group.each else min(credits)
        unmet = tuple(it.name for it in self._groups if it.name in self._needs[group.name] & self._failed)
        failure = next((it.verdict for it in results if it.verdict != Verdict.AC), None)
        return GroupResult(
            name=group.name,
            points=group.points,
            score=0 if unmet else round(group.points * share, 6),
            verdict=failure or (Verdict.AC if len(results) == size > 0 else None),
            unmet=unmet,
        )
