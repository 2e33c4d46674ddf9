"""Runs a reference's mutants on the tests."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from judge.cache import file_digest, key_of
from judge.commands.audit.coverage import executed_in, listed_lines, unexecuted
from judge.commands.audit.mutator import Host, Mutant, Mutator
from judge.commands.audit.records import Unexecuted
from judge.engine.diagnostics import CompileError
from judge.engine.runner import NEAR
from judge.languages.program import Program
from judge.model import Limits, ProblemError, Test, TestResult, Verdict, Working
from judge.parsing.phrases import counted
from judge.problem.record import Problem
from judge.testgen.prepared import PreparedProblem
from judge.testgen.reference import ReferenceFails, verify

MOST_MUTANTS, MOST_OWN_BUILDS = 300, 20
# A mutant that runs this long, and this many times as long as the reference, is taken to loop.
_LOOP_SECONDS, LOOP_FACTOR = 0.6, 100
_MOST_SLOWDOWN = 8  # by probes, or by the choice of mutants
_NOISE_MS = 5
_MOST_SPLITS = 3

Fate = Literal["killed", "stopped", "survives", "uncompiled", "same"]


class _Allowance(Struct, frozen=True):
    """For one test, on the scale of the program without any mistake."""

    limits: Limits
    loop_seconds: float


class MutantTrial:
    def __init__(self, prepared: PreparedProblem, mutator: Mutator, path: Path, seed: int) -> None:
        self._engine, self._tester, self._problem = prepared.engine, prepared.tester, prepared.problem
        if self._tester.programs:
            self._tester.programs.build_all()
        self._mutator, self._path, self._seed = mutator, path, seed
        self._reference = prepared.reference(path)
        self._limits = limits = self._engine.limits(self._problem, self._reference.language)
        self._roomy = Limits(limits.seconds * _MOST_SLOWDOWN, limits.memory_bytes * 2, limits.output_bytes)
        self._tests: list[Test] = []
        self._own: dict[Test, TestResult] = {}  # the reference's
        self._executed: dict[Test, frozenset[int] | None] = {}
        self._alone: dict[Mutant, Program] = {}
        self.fates: dict[Mutant, Fate] = {}
        self.unsampled = 0

    def add_tests(self, tests: Sequence[Test]) -> dict[Mutant, Program]:
        """Tries the mutants that are new with these tests, and returns those that survive."""
        engine = self._engine
        engine.listener(Working(f"{self._problem.id}: finding the lines that the tests execute"))
        probed = engine.pool.submit(self._mutator.probed)
        passed = verify(engine, self._with(tests), self._reference, self._path).tests
        self._own |= dict(zip(tests, passed, strict=True))
        self._tests = cheapest_first([*self._tests, *tests])
        self._executed |= dict.fromkeys(tests)
        with suppress(CompileError):
            program = probed.result()
            self._executed |= zip(
                tests, engine.pool.map(lambda it: self._probe(program, it), tests), strict=True
            )
        everything = self._mutator.mutants(self._all_executed() or range(len(self._mutator.statements)))
        alive = self._try([it for it in self._sample(everything) if it not in self.fates])
        self.unsampled = sum(mutant not in self.fates for mutant in everything)
        return {mutant: alive[mutant] for mutant in everything if mutant in alive}

    def confirmed(self, mutant: Mutant, hosted: Program) -> Program | None:
        """The mutant built alone, if that passes every test too. It runs in the calling thread."""
        if mutant not in self._alone:
            self._try_alone(mutant, hosted)
        return self._alone[mutant] if self.fates[mutant] == "survives" else None

    def unexecuted(self) -> tuple[Unexecuted, ...] | None:
        if (executed := self._all_executed()) is None:
            return None
        return tuple(unexecuted(self._mutator.statements, {*executed, *self._mutator.unlisted(executed)}))

    def notes(self) -> Iterator[str]:
        fates = Counter(self.fates.values())
        if stopped := {mutant.line for mutant, fate in self.fates.items() if fate == "stopped"}:
            yield (
                f"{fates['stopped']:,} of those counted as killed seemed to loop, and did not run to the "
                f"time limit: each was stopped after at least {LOOP_FACTOR} times the reference's time "
                f"({listed_lines(stopped)})"
            )
        if self.unsampled:
            yield (
                f"this is a sample of {len(self.fates):,} of the {len(self.fates) + self.unsampled:,} edits, "
                f"by seed {self._seed}; another --seed takes another"
            )
        if fates["uncompiled"]:
            yield f"dropped, for not compiling: {counted(fates['uncompiled'], 'edit')}"
        if fates["same"]:
            yield f"dropped, for compiling to the reference's own code: {counted(fates['same'], 'edit')}"
        if self._all_executed() is None:
            yield "the reference could not be made to tell which lines it executes, so all were mutated"
        yield from self._mutator.notes

    def _with(self, tests: Sequence[Test]) -> Problem:
        return replace(self._problem, tests=tuple(tests), groups=())

    def _probe(self, program: Program, test: Test) -> frozenset[int] | None:
        result = self._tester.run(program, self._roomy, test, lambda run: run.result)
        return executed_in(result.stderr) if result.verdict == Verdict.AC else None

    def _all_executed(self) -> set[int] | None:
        each = self._executed.values()
        return None if None in each else {number for executed in each for number in executed or ()}

    def _sample(self, mutants: list[Mutant]) -> list[Mutant]:
        """A mutant's place does not depend on the others, so a new test keeps most of the sample."""
        ordered = sorted(mutants, key=lambda it: (it.rank, key_of(self._seed, it.start, it.text)))
        own = [it for it in ordered if it.needs_own_build][:MOST_OWN_BUILDS]
        return own + [it for it in ordered if not it.needs_own_build][: MOST_MUTANTS - len(own)]

    def _try(self, mutants: list[Mutant]) -> dict[Mutant, Program]:
        pool = self._engine.pool
        self._engine.builder.headers.in_bulk = True
        shared = [it for it in mutants if not it.needs_own_build]
        building = pool.submit(self._mutator.host, shared) if shared else None
        started = [pool.submit(self._try_alone, it) for it in mutants if it.needs_own_build]
        programs: dict[Mutant, Program] = {}
        try:
            for host, allowances in self._proven(building, shared, _MOST_SPLITS) if building else ():
                self.fates |= dict.fromkeys(host.uncompiled, "uncompiled")
                programs |= host.programs
                started += [
                    pool.submit(self._try_hosted, *each, allowances) for each in host.programs.items()
                ]
            unfit = [it for it in shared if it not in programs and it not in self.fates]
            started += [pool.submit(self._try_alone, it) for it in unfit[:MOST_OWN_BUILDS]]
            for number, each in enumerate(started, 1):
                self._engine.listener(Working(f"{self._problem.id}: mutant {number} of {len(started)}"))
                each.result()
        finally:
            for each in started:
                each.cancel()
        programs |= self._alone
        return {it: programs[it] for it in mutants if self.fates.get(it) == "survives"}

    def _proven(
        self, building: Future[Host], mutants: list[Mutant], splits: int
    ) -> Iterator[tuple[Host, dict[Test, _Allowance]]]:
        """Hosts that pass the tests unmutated. Else whatever broke one would seem to kill all its mutants."""
        pool = self._engine.pool
        with suppress(CompileError):
            host = building.result()
            results = list(pool.map(lambda it: self._judged(host.unchanged, it, self._roomy), self._tests))
            failure = next((it for it in results if it.verdict != Verdict.AC), None)
            if failure is None:
                yield host, self._allowances(dict(zip(self._tests, results, strict=True)))
                return
            if not mutants:
                raise ReferenceFails(
                    f"the reference, run as mutants are, gets {failure.verdict} on {failure.name} "
                    f"({failure.message}); it must not depend on its own file, or on undefined behaviour",
                    self._path,
                )
            if splits == _MOST_SPLITS:
                list(self._proven(pool.submit(self._mutator.host, []), [], 0))
        ordered = sorted(mutants, key=lambda mutant: mutant.start)
        halves = (
            (ordered[: len(ordered) // 2], ordered[len(ordered) // 2 :]) if splits and ordered[1:] else ()
        )
        for its_build, half in [(pool.submit(self._mutator.host, half), half) for half in halves]:
            yield from self._proven(its_build, half, splits - 1)

    def _allowances(self, results: Mapping[Test, TestResult]) -> dict[Test, _Allowance]:
        """The limits grow by what the unmutated program takes beyond the reference."""
        found, limits = {}, self._limits
        for test, result in results.items():
            own = self._own[test]
            slowdown = max(1, result.time_ms / (own.time_ms + _NOISE_MS))
            more_kb = max(0, (result.memory_kb or 0) - (own.memory_kb or own.memory_floor_kb))
            grown = Limits(
                limits.seconds * slowdown, limits.memory_bytes + more_kb * 1024, limits.output_bytes
            )
            found[test] = _Allowance(grown, max(_LOOP_SECONDS, LOOP_FACTOR * slowdown * own.time_ms / 1000))
        return found

    def _try_hosted(self, mutant: Mutant, program: Program, allowances: Mapping[Test, _Allowance]) -> None:
        reaching = (
            test
            for test in self._tests
            if mutant.statement is None or (ran := self._executed[test]) is None or mutant.statement in ran
        )
        self.fates[mutant] = self._fate(program, {test: allowances[test] for test in reaching})

    def _try_alone(self, mutant: Mutant, hosted: Program | None = None) -> None:
        try:
            program = self._mutator.alone(mutant)
        except CompileError:
            self.fates[mutant] = "uncompiled"
            return
        if program is None:
            assert hosted
            self._alone[mutant] = hosted
            return
        self._alone[mutant] = program
        allowances = self._allowances({test: self._own[test] for test in self._tests})
        self.fates[mutant] = "same" if self._is_reference(program) else self._fate(program, allowances)

    def _is_reference(self, program: Program) -> bool:
        ours, theirs = (Path(it.command(it.language.run)[0]) for it in (self._reference, program))
        return ours != theirs and file_digest(ours) == file_digest(theirs)

    def _fate(self, program: Program, allowances: Mapping[Test, _Allowance]) -> Fate:
        """A short limit puts one slow test off, so that a wrong answer elsewhere can spare the wait."""
        put_off: list[Test] = []
        for test, allowance in allowances.items():
            limits, cutoff = allowance.limits, allowance.loop_seconds
            seconds = min(limits.seconds, cutoff / NEAR + 0.001)  # a run is cut at NEAR times this
            result = self._judged(program, test, limits if put_off else replace(limits, seconds=seconds))
            if result.verdict == Verdict.TLE and seconds < limits.seconds and not put_off:
                if result.time_ms / 1000 >= cutoff:
                    return "stopped" if cutoff < limits.seconds else "killed"
                put_off.append(test)
            elif result.verdict != Verdict.AC:
                return "killed"
        passes = all(self._judged(program, it, allowances[it].limits).verdict == Verdict.AC for it in put_off)
        return "survives" if passes else "killed"

    def _judged(self, program: Program, test: Test, limits: Limits) -> TestResult:
        result = self._tester.judge(program, limits, test)
        if result.verdict == Verdict.JE:
            raise ProblemError(f"a mutant could not be judged on {test.name}: {result.message}", test.input)
        return result


def cheapest_first(tests: Sequence[Test]) -> list[Test]:
    return sorted(tests, key=lambda test: test.input.stat().st_size)
