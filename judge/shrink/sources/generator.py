"""Inputs printed by a generator program, which gets a seed as its last argument."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import count, islice
from pathlib import Path

import msgspec
from msgspec.structs import replace

from judge.engine import Engine
from judge.engine.ordering import in_order
from judge.engine.runner import KeepOutput
from judge.languages.definitions import Language
from judge.languages.program import Program
from judge.model import MB, ProblemError, TestResult, Verdict, display_path
from judge.sandbox.job import Cancellation
from judge.shrink.minimize import OUT_OF_TIME, UNSTEADY, Shrunk, deadline_for, until
from judge.shrink.sources import random_driver
from judge.shrink.sources.draws import Draw, DrawShrinker, Printed, text_cost
from judge.shrink.sources.source import Candidate, Feedback, Source, size_of
from judge.shrink.trials import InvalidInput, OracleFails, Trial, Trials
from judge.testgen.generated import GENERATOR_LIMITS
from judge.testgen.reference import build_for

_SEEDS = 1 << 31  # so that atoi and Integer.parseInt can read any of them
_BATCH_INPUTS, _BATCH_BYTES = 32, MB
_REACHES = (2, 3, 4, 6, 8, 12, 16, 24, 50, 200, 1000)  # how many outcomes a draw that is kept small has
_SMALL_DRAWS = 10_000
_REPLAY_SECONDS = 8.0
_REPLAY_LIMITS = replace(GENERATOR_LIMITS, seconds=2)  # an edit may lead it into an endless loop
_SEEDS_BEFORE_REPLAY, _SEEDS_WITHOUT_REPLAY = 40, 600


class Generator:
    left_out = 0

    def __init__(
        self,
        engine: Engine,
        path: Path,
        arguments: Sequence[str] = (),
        cancellation: Cancellation | None = None,
        shrinker: Source | None = None,
        language: Language | None = None,
    ) -> None:
        """`shrinker` knows the format of the inputs, and so is asked first."""
        self.file: Path | None = path
        self.name = display_path(path)
        self._engine, self._arguments, self._shrinker = engine, arguments, shrinker
        self._cancellation = cancellation
        self._program = build_for(engine, path, "generator", language)
        self._text = self._program.source.files[self._program.source.main]
        self._made = self._same_as_last = 0
        self._unused_seed = 0

    def batches(self, seed: int, feedback: Feedback) -> Iterator[list[Candidate]]:
        self._unused_seed, last = seed, ""
        while True:
            batch: list[Candidate] = []
            size, end = 0, time.monotonic() + feedback.batch_seconds
            seeds = range(self._unused_seed, self._unused_seed + _BATCH_INPUTS)
            for made in self._each(seeds, feedback.timeouts, self._cancellation):
                self._unused_seed += 1
                if isinstance(made, ProblemError):
                    raise made
                if made:
                    batch.append(made)
                    size += len(made.text)
                    self._made += 1
                    self._same_as_last += made.text == last
                    last = made.text
                if size > _BATCH_BYTES or time.monotonic() > end:
                    break
            yield sorted(batch, key=lambda candidate: candidate.size or ())

    def doubt(self) -> str:
        if self._made < 3 or self._same_as_last < 0.9 * (self._made - 1):
            return ""
        return "it prints the same input for different seeds; seed its random numbers from its last argument"

    def shrink(self, trials: Trials, candidate: Candidate, found: Trial) -> Shrunk | None:
        if self._shrinker and (shrunk := self._shrinker.shrink(trials.renewed(), candidate, found)):
            return shrunk
        failures = _Failures(trials, found)
        with until(trials := failures.renew(), deadline_for(trials.engine)):
            seeds = _SEEDS_BEFORE_REPLAY if self._driver else _SEEDS_WITHOUT_REPLAY
            for other in self._each(islice(count(self._unused_seed), seeds), True, trials.cancellation):
                if not isinstance(other, Candidate):
                    continue
                if text_cost(other.text) < text_cost(candidate.text) and failures.fails(other.text):
                    candidate = other
        notes = [f"{self.name} prints it for the seed {candidate.seed}."]
        with until(trials := failures.renew(), deadline_for(trials.engine, _REPLAY_SECONDS)):
            again = self._run(candidate.seed, trials.cancellation, candidate.reach, record=True)
            if not isinstance(again, Printed) or again.text != candidate.text:
                notes = [f"{self.name} prints different inputs for one seed, so keep this one with --save."]
            elif again.draws:
                notes = [OUT_OF_TIME]
                self._replayed(again, candidate.seed, failures).shrink()
                notes = []
        with until(failures.renew(), deadline_for(trials.engine)):
            if not failures.is_steady():
                notes.append(UNSTEADY)
        return Shrunk(failures.last, None, tuple(notes))

    def _replayed(self, found: Printed, seed: int, failures: "_Failures") -> DrawShrinker:
        def replay(draws: list[Draw]) -> Printed | None:
            printed = self._run(seed, failures.trials.cancellation, replay=draws, record=True)
            return printed if isinstance(printed, Printed) and printed.text else None

        return DrawShrinker(found, replay, failures.fails)

    def _each(
        self, seeds: Iterable[int], wants_small: bool, cancellation: Cancellation | None
    ) -> Iterator[Candidate | ProblemError | None]:
        def make(seed: int) -> Candidate | ProblemError | None:
            reach = _REACHES[seed % len(_REACHES)] if wants_small and self._driver else 0
            made = self._run(seed, cancellation, reach)
            if isinstance(made, Printed) and made.text:
                return Candidate(text=made.text, size=size_of([made.text]), seed=seed, reach=reach)
            return None if reach else self._failure(seed, made)

        pool, jobs = self._engine.pool, self._engine.jobs
        return in_order(lambda seed: pool.submit(make, seed % _SEEDS), seeds, jobs + 1)

    def _failure(self, seed: int, made: Printed | TestResult) -> ProblemError:
        doing = f"with the arguments `{' '.join([*self._arguments, str(seed)])}`, the generator"
        if isinstance(made, Printed):
            return ProblemError(f"{doing} printed nothing; print the input to stdout", self.file)
        said = "" if self._driver else "".join(f"\n{line}" for line in made.stderr.splitlines()[-6:])
        return ProblemError(f"{doing} gets {made.verdict} ({made.message}); fix it{said}", self.file)

    def _run(
        self,
        seed: int,
        cancellation: Cancellation | None,
        reach: int = 0,
        replay: list[Draw] | None = None,
        record: bool = False,
    ) -> Printed | TestResult:
        """What it printed, which is nothing if it drew too much, or else how it failed."""
        orders = {
            "seed": seed,
            "obeys_seeds": "argv" in self._text or "argparse" in self._text,
            "reach": reach,
            "most": _SMALL_DRAWS if reach else -1 if replay is None else 2 * len(replay) + 1000,
            "replay": None if replay is None else [draw[:2] for draw in replay],
            "record": record,
        }
        stdin = [msgspec.json.encode(orders)] if self._driver else []
        result = self._engine.runner.run(
            self._driver or self._program,
            _REPLAY_LIMITS if reach or replay is not None else GENERATOR_LIMITS,
            lambda: iter(stdin),
            keep := KeepOutput(),
            [*self._arguments, str(seed)],
            cancellation,
        )
        if result.verdict != Verdict.AC:
            return result
        text, _, rest = keep.printed.decode(errors="replace").partition(random_driver.MARK)
        recorded, _, flushed_late = rest.partition(random_driver.MARK)
        draws = msgspec.json.decode(recorded or "[]", type=list[Draw] | None)
        return Printed("", []) if draws is None else Printed(text + flushed_late, draws)

    @cached_property
    def _driver(self) -> Program | None:
        """A Python generator that uses `random`, inside the program that controls its draws."""
        program = self._program
        if program.source.main != "main.py" or not any(
            "random" in it for it in program.source.files.values()
        ):
            return None
        own = {"main.py": Path(random_driver.__file__).read_text(), random_driver.GENERATOR: self._text}
        source = replace(program.source, files=program.source.files | own)
        driver = self._engine.builder.build(self._engine.builder.plan(program.name, source, program.language))
        imports = program.warm_imports
        return replace(
            driver, warm_imports=None if imports is None else (*imports, "__future__", "json", "random")
        )


class _Failures:
    """Tells whether an input fails as the first did, and holds the last that did."""

    def __init__(self, trials: Trials, found: Trial) -> None:
        self.trials = trials
        self.last = found
        self._verdict = found.result.verdict

    def renew(self) -> Trials:
        self.trials = self.trials.renewed()
        return self.trials

    def fails(self, text: str, confirm: bool = False) -> bool:
        with suppress(OracleFails, InvalidInput):
            if (trial := self.trials.run(text, confirm=confirm)).result.verdict == self._verdict:
                self.last = trial
                return True
        return False

    def is_steady(self) -> bool:
        return self.fails(self.last.input) and self.fails(self.last.input, confirm=True)
