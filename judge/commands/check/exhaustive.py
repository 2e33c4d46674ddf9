"""Checks the reference, and the sample answers, against a search of the game's rules."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from judge.cache import key_of
from judge.engine.ordering import in_order
from judge.engine.results import code_fingerprint, test_key
from judge.engine.runner import KeepOutput
from judge.inputs.cases import render
from judge.inputs.records import Case, Description
from judge.inputs.validate import parse
from judge.languages.program import Program
from judge.languages.toolchain import MissingToolchain
from judge.model import (
    MB,
    Agreement,
    Diagnostic,
    ProblemError,
    Test,
    TestResult,
    Verdict,
    Working,
    diagnostic,
)
from judge.parsing.text import whole_text
from judge.problem.record import Problem
from judge.rules.solver import Effort, TooLarge, plan_rules, rules_path, solve
from judge.sandbox.job import SandboxError
from judge.testgen.prepared import PreparedProblem
from judge.testgen.reference import ToolchainNeeded, answering_limits

MOST_CASES, MOST_FILES = 20_000, 2_000
_REGION_EFFORT = Effort(moves=20_000_000, seconds=20)
_SAMPLE_EFFORT = Effort(positions=100_000, moves=2_000_000, seconds=10, call_seconds=0.5)
_LEAST_SECONDS = 10  # the reference's speed is not on trial here
_SHOWN_LINES, _SHOWN_WIDTH = 12, 200


def unsearched(problem: Problem) -> list[Diagnostic]:
    """A warning, if there are rules and no region to search."""
    if problem.exhaustive or not rules_path(problem).exists():
        return []
    lacking = "`exhaustive`" if problem.input else "`input` and `exhaustive`"
    message = f"these rules do not check the reference; add {lacking} to the spec"
    return [diagnostic(message, rules_path(problem))]


def check_against_rules(prepared: PreparedProblem) -> Agreement:
    """For a problem with `exhaustive`. A disagreement is a ProblemError. It waits for `engine.pool`."""
    engine, problem, path = prepared.engine, prepared.problem, prepared.answering_path
    if not rules_path(problem).exists():
        raise _region_error(problem, "needs the game's rules; add rules.py beside the spec, or remove it")
    if path is None:
        raise _region_error(problem, f"needs a reference to check; add solutions/{problem.id}/reference.py")
    try:
        reference = prepared.reference(path)
        key = key_of(
            "exhaustive",
            code_fingerprint(),
            plan_rules(engine, problem).key,
            reference.key,
            problem.exhaustive,
            engine.results.rules(problem),
            list(map(test_key, problem.samples)),
        )
        if engine.options.use_cache and (record := engine.store.read(key)):
            return replace(msgspec.msgpack.decode(record, type=Agreement), problem=problem.id, cached=True)
        engine.listener(Working(f"searching the rules of {problem.id}"))
        agreement = _Comparison(prepared, reference, path).run()
    except MissingToolchain as error:
        raise ToolchainNeeded(f"the rules cannot check this reference here: {error}", path) from None
    except (SandboxError, OSError) as error:
        raise ProblemError(f"cannot check the reference against the rules: {error}", path) from None
    engine.store.write(key, msgspec.msgpack.encode(agreement))
    return agreement


def _region_error(problem: Problem, complaint: str) -> ProblemError:
    return ProblemError(f"`exhaustive` {complaint}", problem.spec_file, problem.exhaustive_line)


class _Comparison:
    def __init__(self, prepared: PreparedProblem, reference: Program, path: Path) -> None:
        engine, problem = prepared.engine, prepared.problem
        assert problem.input and problem.exhaustive
        self._engine = engine
        self._problem = problem
        self._input: Description = problem.input
        self._region: Description = problem.exhaustive
        self._reference = reference
        self._path = path
        self._tester = prepared.tester
        self._limits = answering_limits(engine, problem, reference, _LEAST_SECONDS)
        self._answers: dict[int, str] = {}  # by the id of a case, which cannot be hashed

    def run(self) -> Agreement:
        engine, problem = self._engine, self._problem
        cases = self._cases()
        files = self._files(cases)
        solved = engine.pool.submit(
            solve, engine, problem, cases, answers=True, effort=_REGION_EFFORT
        ).result()
        self._answers = {id(case): each.answer for case, each in zip(cases, solved, strict=True)}
        results: Iterator[TestResult] = in_order(
            lambda file: engine.pool.submit(self._judge, file), files, 4 * engine.jobs
        )
        for file, result in zip(files, results, strict=True):
            if result.verdict != Verdict.AC:
                raise engine.pool.submit(self._disagreement, file, result).result()
        searched = {test.name: engine.pool.submit(self._sample, test).result() for test in problem.samples}
        return Agreement(
            problem=problem.id,
            positions=sum(len(each.positions) for each in solved),
            samples=sum(searched.values()),
            samples_too_large=tuple(name for name, done in searched.items() if not done),
        )

    def _cases(self) -> list[Case]:
        from judge.inputs.generation.enumeration import enumerate_cases

        found = enumerate_cases(self._region, MOST_CASES, most_steps=30 * MOST_CASES)
        if not found.complete:
            complaint = f"is too large to list (the most is {MOST_CASES:,} small cases)"
            raise _region_error(self._problem, f"{complaint}; give every value and length a narrow range")
        if not found.cases:
            raise _region_error(self._problem, "holds no case that `input` allows; widen it")
        return found.cases

    def _packed(self, cases: Sequence[Case]) -> list[list[Case]]:
        from judge.inputs.generation.files import pack

        return list(pack(self._input, cases))

    def _files(self, cases: list[Case]) -> list[list[Case]]:
        # A case that reads as the line that ends the file is no case.
        ending = self._input.cases.terminator.split()
        if ending:
            cases[:] = [it for it in cases if render(self._input, [it]).split("\n")[0].split() != ending]
        files = self._packed(cases)
        if len(files) > MOST_FILES:
            complaint = f"takes {len(files):,} runs of the reference, and the most is {MOST_FILES:,}"
            raise _region_error(self._problem, f"{complaint}; narrow it")
        left_out = len(cases) - len({id(case) for file in files for case in file})
        if left_out or not files:
            complaint = f"has {left_out:,} cases that make no valid file; see `require`, and narrow it"
            raise _region_error(self._problem, complaint)
        return files

    def _answer(self, file: list[Case]) -> str:
        return "".join(self._answers[id(case)] for case in file)

    def _judge(self, file: list[Case]) -> TestResult:
        with self._engine.store.draft_folder() as folder:
            test = Test("exhaustive", folder / "region.in", folder / "region.out")
            test.input.write_bytes(render(self._input, file).encode())
            test.answer.write_bytes(self._answer(file).encode())
            result = self._tester.judge(self._reference, self._limits, test)
        if result.verdict == Verdict.JE:
            raise ProblemError(f"cannot check the reference against the rules: {result.message}", self._path)
        return result

    def _disagreement(self, file: list[Case], result: TestResult) -> ProblemError:
        """The cases come smallest first, so the shortest failing start of the file ends with the one."""
        smallest = file, result

        def fails(cases: list[Case]) -> bool:
            nonlocal smallest
            for packed in self._packed(cases):
                if (outcome := self._judge(packed)).verdict != Verdict.AC:
                    smallest = packed, outcome
                    return True
            return False

        last = bisect_left(range(1, len(file)), True, key=lambda count: fails(file[:count]))
        is_alone = fails([file[last]])
        file, result = smallest
        text = render(self._input, file)
        said = [f"the reference and rules.py disagree ({result.verdict}); fix whichever is wrong"]
        said += _block("the smallest input on which they do", text)
        said += _block("the search of the rules gives", self._answer(file))
        said += _block("the reference gives", self._printed(text))
        if result.verdict != Verdict.WA or self._problem.checker:
            said.append(result.message.partition("; fix ")[0])
        if not is_alone:
            said.append("the last case agrees alone, and disagrees only after others")
        return ProblemError("\n".join(said), self._path)

    def _printed(self, text: str) -> str:
        keep, stdin, files = KeepOutput(), lambda: iter([text.encode()]), self._problem.files
        self._engine.runner.run(self._reference, self._limits, stdin, keep, files=files)
        return keep.printed[:MB].decode(errors="backslashreplace")

    def _sample(self, test: Test) -> bool:
        """Whether it was small enough to search."""
        cases = parse(self._input, whole_text(test.input, test.encoding), test.input)
        try:
            solved = solve(self._engine, self._problem, cases, answers=True, effort=_SAMPLE_EFFORT)
        except TooLarge:
            return False
        answer = "".join(each.answer for each in solved)
        result = self._tester.assess_answer(test, answer.encode())
        if result.verdict != Verdict.AC:
            said = [f"this answer and rules.py disagree ({result.message}); fix whichever is wrong"]
            raise ProblemError("\n".join(said + _block("the search of the rules gives", answer)), test.answer)
        return True


def _block(title: str, text: str) -> list[str]:
    lines = [line if len(line) <= _SHOWN_WIDTH else line[:_SHOWN_WIDTH] + "…" for line in text.splitlines()]
    if len(lines) > _SHOWN_LINES:
        lines[_SHOWN_LINES // 2 : -_SHOWN_LINES // 2] = ["…"]
    return [f"{title}:", *(f"  {line}" for line in lines or ["(nothing)"])]
