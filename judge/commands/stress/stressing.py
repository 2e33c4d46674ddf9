"""Searches for an input on which a solution fails."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec.structs import replace

from judge.commands.stress.pacing import Pace
from judge.commands.stress.search import Attempt, Search
from judge.commands.stress.summary import compared, compared_too_little, loss_causes
from judge.engine import Engine
from judge.engine.debugging import with_crash_line
from judge.infer.assuming import assumption, infer_for, qualified
from judge.infer.inference import Inference
from judge.inputs.records import Description
from judge.model import (
    Counterexample,
    Diagnostic,
    ProblemError,
    Report,
    Result,
    Solution,
    StressCounts,
    Test,
    Verdict,
    Working,
    diagnostic,
    display_path,
)
from judge.problem.adding import add_test, folder_for_new_tests
from judge.problem.record import NO_PROBLEM, Problem
from judge.rules.oracle import RulesOracle, rules_oracle
from judge.rules.reasons import with_reason
from judge.rules.solver import rules_path
from judge.shrink.explained import SHRINKABLE
from judge.shrink.minimize import Shrunk, brief_limit
from judge.shrink.sources.generator import Generator
from judge.shrink.sources.source import Source
from judge.shrink.trials import OracleFails, Trial, Trials
from judge.testgen.checker_probe import probe_for_leniency
from judge.testgen.prepared import PreparedProblem
from judge.testgen.reference import build_for

_HANG_SECONDS = 0.1
_SECOND_SEARCH_SECONDS = 3


def stress(
    engine: Engine,
    problem: Problem,
    file: Path,
    *,
    seconds: float,
    seed: int,
    against: Path | None = None,
    generator: Path | None = None,
    save: bool = False,
) -> Report:
    """The result's message gives the seed, and what was compared."""
    problem.refuse_without_interactor()
    if problem.output_only:
        raise ProblemError("this problem is output-only, so there is no program to stress", problem.spec_file)
    prepared = PreparedProblem(engine, problem)
    answering = against or prepared.reference_path
    rules = None if answering else rules_oracle(engine, problem)
    oracle_path = rules.path if rules else answering
    if oracle_path is None and save:
        raise ProblemError("--save needs the input's answer; add --against FILE", problem.folder)
    inference = None
    if not (generator or problem.input or any(it.program and it.count for it in problem.generate or ())):
        inference = _inferred(problem, file)
        prepared.warnings.append(assumption(problem, inference))
    if oracle_path is None:
        fix = f"use --against FILE, or add solutions/{problem.id}/reference.py"
        if not problem.input and problem.folder != NO_PROBLEM.folder and rules_path(problem).exists():
            fix = "add an `input` block to problem.yaml, so that rules.py can"
        prepared.warnings.append(diagnostic(f"answers were not compared, as nothing gives them; {fix}"))
    folder = None
    if save:
        is_bare = problem.folder == NO_PROBLEM.folder
        folder = Path.cwd() if is_bare else folder_for_new_tests(engine.workspace, problem)
    submitted = engine.submitted(file, problem)
    if oracle_path is None:  # crashes are all there is to find
        submitted = replace(submitted, debug=True)
    report = Report(isolation=engine.sandbox.isolation, warnings=(*engine.warnings, *prepared.warnings))
    untested = replace(problem, tests=(), groups=())
    result = replace(engine.blank_result(untested, Solution(file), submitted.language), stress=StressCounts())
    language = engine.language_beside(against, submitted.language) if against else None
    building = answering and engine.pool.submit(
        build_for, engine, answering, "program that gives the answers", language, problem
    )
    program = engine.build_solution(untested, submitted, result)
    if isinstance(program, Result):
        errors = (diagnostic(program.message, file),) * (program.verdict == Verdict.SKIP)
        return replace(report, results=(program,), errors=errors)

    # No one answer may take much of the search's time. A reference, unlike a brute force, gets its limit.
    built = building.result() if building else None
    brief = max(0.5, seconds / 20)
    most = (
        brief if rules else max(2, seconds / 5, engine.limits(problem, (built or program).language).seconds)
    )
    oracle = rules or built
    trials = Trials(prepared, program, oracle, oracle_seconds=most)

    def searching(description: Description | None) -> Search:
        fresh, pace = trials.renewed(), Pace(brief if against else most, most)
        return Search(
            fresh, _sources(fresh, generator, description), pace, oracle_path or file, seed, bool(inference)
        )

    def find_within(description: Description) -> Counterexample | None:
        search = searching(description)
        found = search.run(min(seconds, _SECOND_SEARCH_SECONDS))
        return _shrunk(trials, found).counterexample(f"stress/{search.tally.inputs}") if found else None

    search = searching(inference.description if inference else problem.input)
    found, tally, sources = search.run(seconds), search.tally, search.sources
    result = replace(result, stress=StressCounts(tally.inputs, tally.refused, tally.too_slow))
    causes = tuple(loss_causes(tally, sources, file, oracle_path or file))
    if found:
        done = f"{'Compared' if oracle else 'Tried'} {compared(tally)}."
        message = f"Found with seed {seed}; --seed {seed} finds it again. {done}"
        report = replace(report, warnings=report.warnings + causes)
        report = _failed(report, replace(result, message=message), trials, found, file, folder)
        if inference and (example := report.results[0].counterexample):
            result = replace(report.results[0], counterexample=qualified(example, inference, find_within))
            return replace(report, results=(result,))
        return report
    if compared_too_little(tally, sources):
        result = replace(result, message=f"Too little was compared to tell: {compared(tally)}; seed {seed}.")
        no_time = diagnostic(f"only {tally} could be compared in {seconds:g} s; raise --seconds")
        return replace(report, results=(result,), errors=causes or (no_time,))
    if oracle is None:
        message = f"No crash in {compared(tally)}, and answers were not compared; seed {seed}."
        result = replace(result, verdict=Verdict.AC, message=message)
        return replace(report, results=(result,), warnings=report.warnings + causes)
    result = replace(result, verdict=Verdict.AC, message=f"No failure in {compared(tally)}; seed {seed}.")
    return replace(
        report, results=(result,), warnings=(*report.warnings, *causes, *_leniency(prepared, tally.first))
    )


def _inferred(problem: Problem, file: Path) -> Inference:
    try:
        return infer_for(problem, file)
    except ProblemError as error:
        found = error.diagnostic
        message = (
            f"{found.message}\nTo make the inputs, use --gen FILE, or add an `input` block to problem.yaml."
        )
        raise ProblemError(message, found.file, found.line) from None


def _leniency(prepared: PreparedProblem, trial: Trial | None) -> list[Diagnostic]:
    """A checker that accepts anything would make every search pass."""
    if not (prepared.problem.checker and trial):
        return []
    with _as_test(prepared.engine, "stress/1", trial) as test:
        return probe_for_leniency(PreparedProblem(prepared.engine, replace(prepared.problem, tests=(test,))))


@contextmanager
def _as_test(engine: Engine, name: str, trial: Trial) -> Iterator[Test]:
    with engine.store.draft_folder() as folder:
        test = Test(name, folder / "trial.in", folder / "trial.out")
        test.input.write_bytes(trial.input.encode())
        test.answer.write_bytes(trial.expected or b"")
        yield test


def _sources(trials: Trials, generator: Path | None, description: Description | None) -> list[Source]:
    engine, problem = trials.engine, trials.problem
    if generator:
        language = engine.language_beside(generator, trials.program.language)
        return [Generator(engine, generator, (), trials.cancellation, language=language)]
    described = None
    if description:
        from judge.shrink.searchable import Searchable
        from judge.shrink.sources.described import Described

        described = Described(description, problem.spec_file)
        if isinstance(trials.oracle, RulesOracle):
            described = Searchable(trials, trials.oracle, description)
    programs = [
        Generator(engine, entry.program, entry.args, trials.cancellation, described)
        for entry in problem.generate or ()
        if entry.program and entry.count
    ]
    return [described, *programs] if described else [*programs]


def _failed(
    report: Report, result: Result, trials: Trials, found: Attempt, file: Path, folder: Path | None
) -> Report:
    assert isinstance(found.outcome, Trial) and result.stress
    engine, problem, name = trials.engine, trials.problem, f"stress/{result.stress.inputs}"
    shrunk = _shrunk(trials, found)
    trial, message = shrunk.trial, result.message
    if folder and trial.result.verdict != Verdict.JE:
        try:
            path = add_test(problem, folder, "stress", trial.input, trial.expected or b"")
            message += f" It is stored as {display_path(path)}."
        except ProblemError as error:
            report = replace(report, errors=(error.diagnostic,))
    result = replace(
        result,
        verdict=trial.result.verdict,
        message=message,
        tests=(replace(trial.result, name=name),),
        test_count=1,
        counterexample=shrunk.counterexample(name),
    )
    if result.verdict == Verdict.RE:
        with _as_test(engine, name, trial) as test:
            result = with_crash_line(engine, problem, file, result, test)
    return replace(report, results=(with_reason(engine, problem, result),))


def _shrunk(trials: Trials, found: Attempt) -> Shrunk:
    assert isinstance(found.outcome, Trial)
    return (trials.engine.options.shrink and _smaller(trials, found)) or Shrunk(found.outcome, None, ())


def _smaller(trials: Trials, found: Attempt) -> Shrunk | None:
    assert isinstance(found.outcome, Trial)
    failure = found.outcome.result
    if failure.verdict not in (*SHRINKABLE, Verdict.TLE):
        return None
    trials.engine.listener(Working("shrinking the failure"))
    brief = trials.renewed(_HANG_SECONDS if failure.verdict == Verdict.TLE else brief_limit(failure))
    shrunk = found.source.shrink(brief, found.candidate, found.outcome)
    if shrunk is None or failure.verdict != Verdict.TLE:
        return shrunk
    # On small inputs TLE is mostly an endless loop, which a brief limit shows too; the real one must agree.
    with suppress(OracleFails):
        if (trial := trials.renewed().run(shrunk.trial.input)).result.verdict == Verdict.TLE:
            return Shrunk(trial, shrunk.case, ())
    return None
