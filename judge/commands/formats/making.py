"""Makes the tests that a package leaves out, by running its own programs, isolated."""

import tempfile
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from judge.commands.formats.package import Content, bytes_of
from judge.engine import Engine
from judge.engine.diagnostics import CompileError
from judge.engine.named_files import put
from judge.engine.runner import Run, job_for, result_of
from judge.languages.folder import read_program
from judge.languages.graders import with_grader
from judge.languages.program import Program
from judge.languages.toolchain import MissingToolchain
from judge.model import MB, Limits, ProblemError, TestResult, Verdict, Working
from judge.parsing.text import clean_chunks
from judge.problem.programs import NamedFiles
from judge.problem.unpacking import Quota
from judge.sandbox.streams import Stream

_LIMITS = Limits(30, 2048 * MB, 256 * MB)


class Maker:
    """Its methods run in the calling thread. `fix` ends the message of each failure."""

    def __init__(self, engine: Engine, scratch: Path, fix: str) -> None:
        self._engine = engine
        self._scratch = scratch
        self._fix = fix
        self._quota = Quota()
        self._counting = threading.Lock()
        self._origins: dict[str, Path] = {}  # by a program's key
        self.peak_bytes: dict[str, int] = {}  # likewise

    def build(
        self, origin: Path, files: Mapping[str, Content], main: str = "", grader: Mapping[str, bytes] = {}
    ) -> Program:
        """`main` is the one source among `files`; without it, all are. `origin` is what errors name."""
        engine, folder = self._engine, Path(tempfile.mkdtemp(dir=self._scratch))
        try:
            for name, content in files.items():
                (folder / name).write_bytes(bytes_of(content))
            source, language = read_program(folder / main, folder, engine.languages)
            source = with_grader(source, language, main, grader)
            program = engine.builder.build(engine.builder.plan(origin.name, source, language))
        except (CompileError, MissingToolchain, ProblemError, OSError) as error:
            cause = error.diagnostic.message if isinstance(error, ProblemError) else str(error)[:1000]
            message = f"this makes the tests, but cannot be built; {self._fix}\n{cause}"
            raise ProblemError(message, origin) from None
        self._origins[program.key] = origin
        return program

    def output(
        self,
        program: Program,
        name: str,
        arguments: Sequence[str] = (),
        given: Content = b"",
        files: NamedFiles | None = None,
    ) -> Path:
        """A file with what it prints. `name` is what messages call that."""
        made = self._new_file(name)

        def keep(run: Run) -> TestResult:
            put(made, run.stdout.chunks(), "wb")
            return run.result

        stdin = (lambda: clean_chunks(given)) if isinstance(given, Path) else (lambda: iter([given]))
        result = self._engine.runner.run(program, _LIMITS, stdin, keep, arguments, files=files)
        self._account(program, result, name, made)
        return made

    def both_outputs(
        self, program: Program, name: str, arguments: Sequence[str], given: Content
    ) -> tuple[Path, Path]:
        """Files with its stdout and its stderr."""
        made = self._new_file(name), self._new_file(name)
        with Stream.holding([bytes_of(given)]) as stdin, Stream() as stdout, Stream() as stderr:
            streams = [stream.descriptor for stream in (stdin, stdout, stderr)]
            facts = self._engine.sandbox.run(job_for(program, _LIMITS, arguments), streams)
            result = replace(result_of(program, facts, _LIMITS, stderr), stderr="")
            for stream, path in zip((stdout, stderr), made, strict=True):
                put(path, stream.chunks())
        self._account(program, result, name, *made)
        return made

    def _new_file(self, name: str) -> Path:
        self._engine.listener(Working(f"making {name}"))
        return Path(tempfile.mkdtemp(dir=self._scratch), "made")

    def _account(self, program: Program, result: TestResult, name: str, *made: Path) -> None:
        origin = self._origins[program.key]
        if result.verdict != Verdict.AC:
            message = f"this gets {result.verdict} making {name} ({result.message}); {self._fix}"
            raise ProblemError(message, origin)
        with self._counting:
            used = (result.memory_kb or 0) * 1024
            self.peak_bytes[program.key] = max(used, self.peak_bytes.get(program.key, 0))
            self._quota.take(1, sum(path.stat().st_size for path in made), origin.parent)
