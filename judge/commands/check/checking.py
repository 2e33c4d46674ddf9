"""Check each problem's data, then every solution against its expectation."""

import os
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager

from msgspec.structs import replace

from judge.commands.check.margins import margin_warnings
from judge.engine import Engine
from judge.model import (
    Agreement,
    Diagnostic,
    Judged,
    Planned,
    ProblemError,
    Report,
    Result,
    Solution,
    Timing,
    Verdict,
    Working,
    diagnostic,
)
from judge.problem.groups import check_membership
from judge.problem.record import Problem
from judge.shrink.explained import judge_and_explain
from judge.testgen.generated import check_lock
from judge.testgen.prepared import PreparedProblem
from judge.testgen.reference import ReferenceFails, ToolchainNeeded

_Outcome = tuple[Result, list[Diagnostic]]  # with its warnings


def check(engine: Engine, names: list[str], *, raise_errors: bool = False, timing: bool = False) -> Report:
    """A broken problem is an error in the report, and the others are still judged, unless `raise_errors`."""
    findings = _Findings(engine, raise_errors)
    started: list[tuple[Solution, Future[_Outcome]]] = []
    problems: list[Problem] = []
    # The drivers judge one problem while this thread prepares the next.
    for name in engine.workspace.selected(names):
        with findings.noting_errors():
            prepared = PreparedProblem(engine, engine.workspace.resolve(name))
            problem, solutions = _begin(prepared, findings)
            problems.append(problem)
            engine.listener(Planned(len(solutions)))
            started += [(it, engine.drivers.submit(_judge, prepared, problem, it)) for it in solutions]
    for solution, outcome in started:
        with findings.noting_errors():
            findings.add(solution, *outcome.result())
    findings.await_searches()
    found: list[Timing] = []
    for problem in problems if timing else ():
        from judge.commands.check.timing import timings

        engine.listener(Working(f"timing the solutions of {problem.id}"))
        found += timings(engine, problem, [it for it in findings.results if it[1].problem == problem.id])
    return replace(findings.report(), timing=tuple(found))


class PiecewiseCheck:
    """`check`, one solution at a time. A problem's data is checked once; its errors reach each report."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._begun: dict[str, tuple[PreparedProblem, Problem, _Findings]] = {}

    def check(self, id: str, solution: Solution | None) -> Report:
        """Raises ProblemError for a problem that cannot be judged at all."""
        engine = self._engine
        findings = _Findings(engine, raise_errors=False)
        if id not in self._begun:
            data = _Findings(engine, raise_errors=False)
            prepared = PreparedProblem(engine, engine.workspace.load(id))
            problem, _ = _begin(prepared, data)
            data.await_searches()
            self._begun[id] = prepared, problem, data
            findings.warnings += data.warnings
        prepared, problem, data = self._begun[id]
        findings.errors += [*data.errors, *(error.diagnostic for error in data.failed_references.values())]
        if solution:
            with findings.noting_errors():
                findings.add(solution, *_judge(prepared, problem, solution))
        return findings.report()


def _begin(prepared: PreparedProblem, findings: "_Findings") -> tuple[Problem, list[Solution]]:
    """Checks the data, and starts the search of the rules."""
    engine = prepared.engine
    solutions = engine.workspace.solutions(prepared.problem)
    if not solutions and prepared.reference_path:
        solutions = [Solution(prepared.reference_path, is_reference=True)]
    problem = _checked(prepared, solutions, findings)
    findings.warnings += prepared.warnings
    if problem.exhaustive or (problem.folder / "rules.py").exists():
        from judge.commands.check.exhaustive import check_against_rules, unsearched

        findings.warnings += unsearched(problem)
        if problem.exhaustive:
            findings.searches.append(engine.drivers.submit(check_against_rules, prepared))
    if not solutions:
        message = f"no solution verifies this problem's tests; add solutions/{problem.id}/reference.py"
        findings.warnings.append(diagnostic(message, problem.folder))
    return problem, solutions


def _judge(prepared: PreparedProblem, problem: Problem, solution: Solution) -> _Outcome:
    result = judge_and_explain(prepared, problem, solution, remember=True)
    return result, margin_warnings(prepared.engine, problem, solution, result)


def _checked(prepared: PreparedProblem, solutions: list[Solution], findings: "_Findings") -> Problem:
    """Validated, and with its generated tests. If those cannot be had, the stored ones are still judged."""
    problem = prepared.problem
    prepared.validate()
    if problem.checker:
        from judge.testgen.checker_probe import probe_checker

        with findings.noting_errors():
            findings.warnings += probe_checker(prepared)
    is_whole = False
    with findings.noting_errors():
        try:
            problem = prepared.complete()
        except ToolchainNeeded as error:
            is_fatal = findings.strict or not problem.tests
            (findings.errors if is_fatal else findings.warnings).append(error.diagnostic)
        except ReferenceFails as error:
            if problem.bundled or not any(solution.is_reference for solution in solutions):
                raise
            findings.failed_references[problem.id] = error  # its own result will show the diff
        else:
            is_whole = True
            findings.warnings += check_lock(problem)
    if not is_whole and not problem.tests:
        raise findings.failed_references.pop(problem.id, None) or ProblemError(
            "nothing was judged: there is no stored test", problem.folder
        )
    if not is_whole:
        return replace(problem, groups=())  # a score from some of the tests would mislead
    findings.warnings += check_membership(problem.all_groups, problem.tests, problem.spec_file)
    return problem


class _Findings:
    def __init__(self, engine: Engine, raise_errors: bool) -> None:
        self._raise_errors = raise_errors
        self._engine = engine
        strict = engine.options.strict
        self.strict = os.environ.get("CI", "").lower() not in ("", "0", "false") if strict is None else strict
        self.errors: list[Diagnostic] = []
        self.warnings = list(engine.warnings)
        self.results: list[tuple[Solution, Result]] = []
        self.searches: list[Future[Agreement]] = []
        self.agreements: list[Agreement] = []
        self.failed_references: dict[str, ReferenceFails] = {}

    @contextmanager
    def noting_errors(self) -> Iterator[None]:
        try:
            yield
        except ProblemError as error:
            if self._raise_errors:
                raise
            self.errors.append(error.diagnostic)

    def add(self, solution: Solution, result: Result, warnings: list[Diagnostic]) -> None:
        self.results.append((solution, result))
        self.warnings += warnings
        self._engine.listener(Judged(result))
        if result.verdict == Verdict.SKIP:
            if self.strict:
                self.errors.append(diagnostic(f"{result.message}; or pass --no-strict", solution.path))
        elif solution.is_reference and result.verdict not in (Verdict.AC, Verdict.JE):
            where = f" on {result.first_failure.name}" if result.first_failure else ""
            raise ProblemError(
                f"the reference gets {result.verdict}{where}; fix it, or the test", solution.path
            )
        elif solution.is_reference and result.problem in self.failed_references:
            raise self.failed_references[result.problem]  # it passed this time, but no test was generated

    def await_searches(self) -> None:
        for search in self.searches:
            with self.noting_errors():
                try:
                    self.agreements.append(search.result())
                except ToolchainNeeded as error:
                    (self.errors if self.strict else self.warnings).append(error.diagnostic)

    def report(self) -> Report:
        return Report(
            isolation=self._engine.sandbox.isolation,
            errors=tuple(dict.fromkeys(self.errors)),
            warnings=tuple(dict.fromkeys(self.warnings)),
            results=tuple(result for _, result in self.results),
            exhaustive=tuple(self.agreements),
        )
