"""Finds the mistakes that a problem's tests would let through, by making them in its reference."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from judge.commands.audit.holes import HoleSearch, Suspect
from judge.commands.audit.killing import MutantTrial, cheapest_first
from judge.commands.audit.mutator import Mutator
from judge.commands.audit.records import Audit, AuditReport, Survivor
from judge.commands.audit.supply import Supply
from judge.engine import Engine
from judge.inputs.reached import unreached_bounds
from judge.model import (
    OR,
    TEST_FAILURES,
    Diagnostic,
    ProblemError,
    Solution,
    Test,
    Verdict,
    Working,
    display_path,
)
from judge.parsing.text import whole_text
from judge.problem.record import Problem
from judge.sandbox.job import SandboxError
from judge.testgen.prepared import PreparedProblem
from judge.testgen.reference import verify


def audit(engine: Engine, names: list[str], seed: int, fix: bool = False) -> AuditReport:
    """A broken problem is an error in the report, and the others are still audited."""
    audits: list[Audit] = []
    errors: list[Diagnostic] = []
    warnings = list(engine.warnings)
    for name in engine.workspace.selected(names):
        try:
            prepared = PreparedProblem(engine, engine.workspace.resolve(name))
            prepared.validate()
            prepared.complete()
            warnings += prepared.warnings
            audits.append(_audit(prepared, seed, fix))
        except ProblemError as error:
            errors.append(error.diagnostic)
        except SandboxError as error:
            errors.append(Diagnostic(None, None, f"{name} could not be audited: {error}"))
    return AuditReport(seed=seed, errors=tuple(errors), warnings=tuple(warnings), audits=tuple(audits))


def _audit(prepared: PreparedProblem, seed: int, fix: bool) -> Audit:
    engine, problem = prepared.engine, prepared.complete()
    path = prepared.reference_path or _stand_in(engine, problem)
    found = Audit(problem=problem.id, reference=path.name if path else None)
    if path and not prepared.reference_path:
        found = replace(
            found, notes=(f"no solution is named `reference`, so {display_path(path)} is used instead",)
        )
    mutator = _mutator(prepared, path) if path else None
    wrong = list(_wrong_but_passing(engine, problem)) if path else []
    if mutator is None:
        why = (
            f"{path.name} was not mutated: only a Python, C or C++ reference can be"
            if path
            else f"there is no reference to mutate; add solutions/{problem.id}/reference.py or reference.cpp"
        )
        if problem.input is None and not wrong:
            raise ProblemError(f"nothing can be audited: the spec has no `input`, and {why}", problem.folder)
        found = replace(found, notes=(*found.notes, why))
    if path is None or not (mutator or wrong):
        return replace(found, unreached=_unreached(engine, problem, problem.tests))

    reference = prepared.reference(path)
    trial = MutantTrial(prepared, mutator, path, seed) if mutator else None
    if trial is None:
        verify(engine, problem, reference, path)
    with engine.store.draft_folder() as folder:
        supply = Supply(prepared, path, folder, seed)
        search = HoleSearch(prepared, reference, supply, fix)
        mutants = _suspects(trial, problem.tests)
        search.examine([*wrong, *mutants])
        known = 0
        while new_tests := search.added[known:]:  # they may execute lines that had no mutants
            known = len(search.added)
            search.examine(more := _suspects(trial, new_tests))
            mutants += more
    if trial:
        fates = list(trial.fates.values())
        survivors = sorted((it.survivor for it in mutants if not it.is_cleared), key=lambda it: it.line)
        found = replace(
            found,
            mutants=len(fates) - fates.count("uncompiled") - fates.count("same"),
            uncompiled=fates.count("uncompiled"),
            unsampled=trial.unsampled,
            survivors=tuple(survivors),
            unexecuted=trial.unexecuted(),
        )
    return replace(
        found,
        wrong_solutions=tuple(suspect.survivor for suspect in wrong),
        searched=supply.was_enough or any(it.survivor.proof for it in (*wrong, *mutants)),
        unreached=_unreached(engine, problem, [*problem.tests, *search.added]),
        notes=(*found.notes, *supply.notes(), *(trial.notes() if trial else ())),
    )


def _stand_in(engine: Engine, problem: Problem) -> Path | None:
    """An accepted solution, as an imported package has no reference. C and C++ run their mutants soonest."""

    def preference(solution: Solution) -> tuple[bool, bool]:
        language = engine.languages.of(solution.path)
        return not language.is_c_family, not language.is_python

    accepted = sorted((it for it in _programs(engine, problem) if it.expected == Verdict.AC), key=preference)
    return next((it.path for it in accepted if engine.judge(problem, it, remember=True).as_expected), None)


def _programs(engine: Engine, problem: Problem) -> list[Solution]:
    solutions = [] if problem.output_only else engine.workspace.solutions(problem)
    return [solution for solution in solutions if engine.languages.knows(solution.path)]


def _mutator(prepared: PreparedProblem, path: Path) -> Mutator | None:
    builder, language = prepared.engine.builder, prepared.engine.languages.of(path)
    if language.is_python:
        from judge.commands.audit.python import PythonMutator

        return PythonMutator(builder, prepared.reference(path), path)
    if language.is_c_family:
        from judge.commands.audit.c.building import CMutator

        return CMutator(builder, prepared.reference(path))
    return None


def _suspects(trial: MutantTrial | None, tests: Sequence[Test]) -> list[Suspect]:
    if trial is None:
        return []
    return [
        Suspect(
            Survivor(line=it.line, change=it.change), program, it.numbers, "", partial(trial.confirmed, it)
        )
        for it, program in trial.add_tests(tests).items()
    ]


def _wrong_but_passing(engine: Engine, problem: Problem) -> Iterator[Suspect]:
    for solution in _programs(engine, problem):
        if {Verdict.AC, Verdict.CE} & set(solution.expected.split(OR)):
            continue
        engine.listener(Working(f"{problem.id}: judging {solution.path.name}"))
        result = engine.judge(problem, solution, remember=True)
        if result.verdict == Verdict.JE:
            raise ProblemError(f"this could not be judged: {result.message}", solution.path)
        if result.verdict == Verdict.AC:
            verdict = solution.expected if solution.expected in TEST_FAILURES else ""
            program = engine.build(solution.path, problem=problem)
            yield Suspect(Survivor(solution=display_path(solution.path)), program, verdict=verdict)


def _unreached(engine: Engine, problem: Problem, tests: Sequence[Test]) -> tuple[str, ...] | None:
    if problem.input is None:
        return None
    engine.listener(Working(f"{problem.id}: looking at the bounds"))
    texts = (whole_text(test.input, test.encoding) for test in cheapest_first(tests))
    return tuple(unreached_bounds(problem.input, texts))
