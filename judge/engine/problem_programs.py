"""Builds and runs a problem's own programs: its checker, interactor and validator."""

import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from judge.cache.store import tree_bytes
from judge.engine import protocols
from judge.engine.diagnostics import CompileError
from judge.engine.named_files import chunks_left, put, working_in
from judge.engine.once import Once
from judge.engine.passes import Pass, request_in, unwanted_request
from judge.engine.protocols import ANSWER, FEEDBACK, INPUT, OUTPUT, Ruling
from judge.engine.runner import job_for, warm_start
from judge.engine.verdict import describe_ending
from judge.languages.folder import read_program
from judge.languages.program import Program
from judge.languages.toolchain import MissingToolchain
from judge.model import MB, Limits, ProblemError, Test, Verdict, display_path
from judge.parsing.text import clean_chunks
from judge.problem.groups import test_points
from judge.problem.programs import ProgramSpec
from judge.problem.record import Problem
from judge.sandbox.job import Cancellation, Facts, Job, SandboxError
from judge.sandbox.streams import Stream

if TYPE_CHECKING:
    from judge.engine import Engine

LEAST_SECONDS = 10.0
_LEAST_BYTES = 1024 * MB
_STDERR_BYTES = 32 << 10


class ProblemProgramError(SandboxError):
    """One of the problem's programs cannot do its work: never the solution's fault."""


def _copy_files(program: Program, folder: Path) -> int:
    """Its sources and its build, without what we add. Returns the size."""
    home, main = (program.folder / program.source.main).parent, Path(program.source.main).name
    ours = shutil.ignore_patterns(".*", "main.code", *program.language.support_files)
    shutil.copytree(home, folder, symlinks=True, ignore=ours, dirs_exist_ok=True)
    if not (own := folder / Path(program.name).name).exists() and not program.source.driver:
        (folder / main).rename(own)
    return tree_bytes(folder)


class ProblemPrograms:
    """Its methods run in the calling thread."""

    def __init__(self, problem: Problem, engine: "Engine") -> None:
        self.sandbox = engine.sandbox
        self.store = engine.store
        every = [problem.limits, *(it.settings.limits(problem.limits) for it in problem.variants)]
        self._usual = Limits(
            max(LEAST_SECONDS, *(2 * it.seconds for it in every)),
            max(_LEAST_BYTES, *(it.memory_bytes for it in every)),
            max(64 * MB, problem.limits.output_bytes),
        )
        self._problem = problem
        self._engine = engine
        self._programs: Once[Program] = Once()

    def limits(self, program: ProgramSpec) -> Limits:
        usual = self._usual
        return Limits(
            program.time_limit or usual.seconds,
            program.memory_limit or usual.memory_bytes,
            usual.output_bytes,
        )

    def built(self, program: ProgramSpec) -> Program:
        return self._programs.get((program.role, program.path), lambda: self._build(program))

    def build_all(self) -> None:
        """For work that has no verdict in which to report a broken program: raises ProblemError."""
        try:
            for program in self._problem.programs:
                self.built(program)
        except ProblemProgramError as error:
            raise ProblemError(str(error), self._problem.spec_file) from None

    def check(
        self,
        checker: ProgramSpec,
        test: Test,
        output: Stream,
        stop: Cancellation | None,
        solution: Program | None = None,
        cold: bool = False,
    ) -> Ruling:
        is_piped = checker.protocol == "kattis"
        with (
            self.session(checker, test, solution, None if is_piped else output) as (job, folder),
            Stream.holding(output.chunks() if is_piped else []) as stdin,
            Stream() as stdout,
            Stream() as log,
        ):
            job = replace(job, warm=None) if cold else job
            passes_on = isinstance(test, Pass) and not is_piped and not test.is_last
            streams = [stdin.descriptor, (stdout if passes_on else log).descriptor, log.descriptor]
            facts = self.sandbox.run(job, streams, stop)
            if not (job.warm and facts.exit_code == 1):
                return self.ruling(checker, test, folder, facts, log, stdout.chunks())
        return self.check(checker, test, output, stop, solution, cold=True)

    def rejection(self, path: Path, stop: Cancellation | None = None) -> str:
        """Why a validator rejects this input, which is in no group, or "" if none does."""
        said = (self.objection(validator, path, stop) for validator in self._problem.validators)
        return next(filter(None, said), "")

    def objection(self, validator: ProgramSpec, path: Path, stop: Cancellation | None = None) -> str:
        job, built = self._job(validator, validator.args), self.built(validator)
        with ExitStack() as stack:
            stdin = stack.enter_context(Stream.holding(clean_chunks(path, self._problem.encoding)))
            log = stack.enter_context(Stream())
            if validator.path.is_dir():
                folder = stack.enter_context(self.store.draft_folder())
                job = working_in(job, folder, _copy_files(built, folder))
            facts = self.sandbox.run(job, [stdin.descriptor, log.descriptor, log.descriptor], stop)
            said = protocols.brief(self._said(validator, log), from_end=True)
        who = (
            f"the validator {display_path(validator.path)}"
            if self._problem.validators[1:]
            else "the validator"
        )
        if facts.stopped:
            raise ProblemProgramError(f"{who} {describe_ending(facts, self.limits(validator))}; fix it")
        valid = protocols.ACCEPTS[validator.protocol]
        if facts.exit_code == valid:
            return ""
        said = said or f"it ended with status {facts.exit_code}, and only {valid} means valid"
        return f"{who} says: {said}" if self._problem.validators[1:] else said

    @contextmanager
    def session(
        self, program: ProgramSpec, test: Test, solution: Program | None, output: Stream | None = None
    ) -> Iterator[tuple[Job, Path]]:
        """A job in a folder of its own, and the folder with copies of the files that its protocol names."""
        with self.store.draft_folder() as home:
            size = _copy_files(solution, home) if solution and program.sees_solution else 0
            folder = Path(tempfile.mkdtemp(prefix=".", dir=home)) if program.sees_solution else home
            (folder / FEEDBACK).mkdir()
            size += test.restore(folder) if isinstance(test, Pass) else 0
            size += put(folder / INPUT, clean_chunks(test.input, test.encoding))
            size += put(folder / ANSWER, clean_chunks(test.answer, test.encoding))
            size += put(folder / OUTPUT, output.chunks() if output else [])
            arguments = protocols.arguments(self._problem.settings(test).called(program), folder)
            yield working_in(self._job(program, arguments), home, size), folder

    def ruling(
        self,
        program: ProgramSpec,
        test: Test,
        folder: Path,
        facts: Facts,
        log: Stream,
        passed_on: Iterable[bytes],
    ) -> Ruling:
        """`passed_on` is a testlib program's own output, which may be the next pass's input."""
        if folder.is_symlink() or (folder / FEEDBACK).is_symlink():
            return Ruling(Verdict.JE, f"the {program.role} replaced its feedback folder with a link; fix it")
        feedback = {
            name: b"".join(islice(chunks_left(folder / FEEDBACK / name), 1)).decode(errors="backslashreplace")
            for name in protocols.FEEDBACK_FILES
            if program.protocol == "kattis"
        }
        limits = self.limits(program)
        if program.time_limit and facts.cpu > limits.seconds:  # an interactor is given longer, to wait in
            facts = replace(facts, stopped=facts.stopped or "time")
        said = self._said(program, log).replace(f"{folder}/", "")
        ruling = protocols.ruling(program, facts, limits, said, feedback, self._worths.get(test.name, 0))
        if isinstance(test, Pass):
            return test.ended(program, ruling, folder, passed_on)
        asks_for_more = ruling.verdict == Verdict.AC and request_in(program, folder).exists()
        return unwanted_request(program, 1) if asks_for_more else ruling

    def _said(self, program: ProgramSpec, log: Stream) -> str:
        rest = max(0, min(_STDERR_BYTES, log.size - _STDERR_BYTES))
        said = (log.head(_STDERR_BYTES) + log.tail(rest)).decode(errors="backslashreplace")
        return self.built(program).in_users_terms(re.sub(r"\x1b\[[\d;]*m", "", said))

    def _job(self, program: ProgramSpec, arguments: Sequence[str]) -> Job:
        built, limits = self.built(program), self.limits(program)
        job = job_for(built, limits, arguments)
        # A sibling could hide a module that is imported ahead. A crash that only a warm start has gives
        # status 1: that is none of Kattis's statuses, and `check` then tries a cold one.
        is_safe = program.protocol == "kattis" or program.role == "checker"
        if not self._engine.options.cold and len(built.source.files) == 1 and is_safe:
            job = replace(job, warm=warm_start(built))
        return replace(job, limits=limits, wall_seconds=limits.seconds, stack_bytes=256 * MB)

    def _build(self, program: ProgramSpec) -> Program:
        who = f"the {program.role} {display_path(program.path)}"
        try:
            source, language = read_program(program.path, self._problem.folder, self._engine.languages)
            name = source.main if program.path.is_dir() else program.path.name
            return self._engine.builder.build(self._engine.builder.plan(name, source, language))
        except CompileError as error:
            lacks_testlib = re.search("testlib.h.*(No such file|not found)", str(error))
            fix = "put testlib.h beside it" if lacks_testlib else "fix it"
            raise ProblemProgramError(f"{who} does not compile; {fix}\n{error}") from None
        except (MissingToolchain, ProblemError) as error:
            raise ProblemProgramError(f"{who} cannot run: {error}") from None

    @cached_property
    def _worths(self) -> dict[str, float]:
        return test_points(self._problem.groups, self._problem.tests)
