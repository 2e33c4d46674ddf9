"""The inputs on which survivors are tried. Each is validated and answered once, and waits on disk."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import count, islice
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.cache import file_digest, key_of
from judge.commands.audit.described import Aimed, Pinning
from judge.commands.audit.killing import cheapest_first
from judge.engine.diagnostics import CompileError
from judge.engine.ordering import in_order
from judge.model import MB, ProblemError, Test, Verdict, Working
from judge.parsing.phrases import counted
from judge.shrink.sources.generator import Generator
from judge.shrink.sources.source import Candidate, Feedback, Source
from judge.shrink.trials import InvalidInput, OracleFails, Trials
from judge.testgen.prepared import PreparedProblem

_GENERATED, _LEAST_GENERATED = 200, 4  # by all the generators together, and by each
_BYTES_OF_A_SOURCE = 4 * MB
_LARGE_BYTES = 256 << 10
_MOST_LARGE = 12
_MOST_REFUSALS = 20  # beyond four inputs in five
_LEAST_INPUTS, _REFERENCE_SECONDS = 8, 3
_OFFERS_PER_INPUT = 5  # how long to go on while the validator refuses them


class Spare(Struct, frozen=True):
    """An input that is no test yet."""

    test: Test
    seconds: float  # the reference's
    source: Source
    candidate: Candidate  # without its text

    @property
    def is_large(self) -> bool:
        return self.test.input.stat().st_size >= _LARGE_BYTES

    @property
    def text(self) -> str:
        return self.test.input.read_bytes().decode()


class Supply:
    def __init__(self, prepared: PreparedProblem, path: Path, folder: Path, seed: int) -> None:
        self._prepared, self._engine, self._problem = prepared, prepared.engine, prepared.problem
        self._path, reference = path, prepared.reference(path)
        self._trials = Trials(prepared, reference, reference, oracle_seconds=0)
        self._folder, self._seed = folder, seed
        self._names = count()
        self._seen: dict[str, Spare | None] = {}
        self._pinned: dict[Pinning, list[Spare]] = {}
        self._feedback = Feedback()
        self._refused = self._too_slow = 0
        self._entries = [it for it in self._problem.generate or () if it.program and it.count]
        self._is_inferred = not self._problem.input and not self._entries
        self._hindrance = ""  # why nothing could be inferred
        self._crash = ""  # the first fault of the reference that is no error
        self._undefined: dict[str, bool] = {}
        self.is_vouched_for = not self._is_inferred or bool(self._problem.validators)

    @property
    def was_enough(self) -> bool:
        """False if inputs were wanted, and next to none could be had."""
        tried = sum(spare is not None for spare in self._seen.values())
        return not self._hindrance and tried >= min(_LEAST_INPUTS, len(self._seen) / 2)

    def small(self) -> list[Spare]:
        return [it for it in self._random if not it.is_large]

    def near(self, numbers: Iterable[int]) -> list[Spare]:
        """Inputs with values next to these numbers."""
        if (described := self._drawn_from) is None:
            return []
        pinned = (spare for it in described.pinnings(numbers) for spare in self._with(described, it))
        return list(_affordable(pinned))

    @cached_property
    def large(self) -> list[Spare]:
        """Full-size inputs that are not tests already."""
        found = [it for it in self._random if it.is_large]
        found = found[:: 1 + len(found) // _MOST_LARGE]
        is_planned = any(it.name == "large" and not (it.program or it.narrowed) for it in self._prepared.plan)
        if (described := self._drawn_from) and not is_planned:
            slow = self._too_slow
            offers = (_plain(text) for text in described.large() if self._too_slow == slow)
            found += self._answered(described, offers)
        tests = {file_digest(test.input) for test in self._prepared.complete().tests}
        return [it for it in found if file_digest(it.test.input) not in tests]

    def notes(self) -> Iterator[str]:
        tried = sum(spare is not None for spare in self._seen.values())
        if self._problem.input is None:
            yield f"the spec has no `input`, so no bound was checked{self._origin()}"
        if self._crash:
            yield self._crash
        if self._refused > tried:
            yield f"the validator refused {counted(self._refused, 'input')}, which left only {tried:,} to try"
        if self._too_slow:
            yield f"{counted(self._too_slow, 'input')} went untried, as the reference exceeds the limits"

    def reference_fails(self, failure: OracleFails) -> None:
        """An error, unless the input is only a guess."""
        if not self.is_vouched_for:
            return
        kept = self._engine.store.add_file([failure.input.encode()])
        if self._is_inferred:
            self._crash = (
                self._crash or f"the reference gets {failure} on {kept}, which the validator accepts"
            )
            return
        maker = "`input` in the spec" if self._problem.input else "the generator"
        message = f"the reference gets {failure} on the valid input {kept}; fix it, or {maker}"
        raise ProblemError(message, self._path)

    def is_undefined_on(self, text: str) -> bool:
        """Whether sanitizers stop a C or C++ reference on it, so that its answer is not to be trusted."""
        if text not in self._undefined:
            result = self._sanitized.run(text).result if self._sanitized else None
            self._undefined[text] = bool(result and result.verdict == Verdict.RE)
            if result and self._undefined[text] and self.is_vouched_for and not self._crash:
                kept = self._engine.store.add_file([text.encode()])
                self._crash = f"the reference has undefined behaviour ({result.message}) on {kept}"
        return self._undefined[text]

    @cached_property
    def _sanitized(self) -> Trials | None:
        """None if they stop it on the smallest tests too, as they do where overflow is meant."""
        builder, own = self._engine.builder, self._trials.program
        if not own.language.is_c_family:
            return None
        try:
            program = builder.build(builder.plan(own.name, own.source, own.language, debug=True))
        except CompileError:
            return None
        limits = self._engine.limits(self._problem, own.language, debug=True)
        tests = cheapest_first(self._prepared.complete().tests)[:_LEAST_INPUTS]
        is_clean = all(self._prepared.tester.judge(program, limits, it).verdict == Verdict.AC for it in tests)
        return Trials(self._prepared, program, None) if is_clean else None

    def _origin(self) -> str:
        if not self._is_inferred:
            return "; inputs came from its generators" * bool(self._seen)
        if self._hindrance:
            return f" and no hole was searched for; add one, as none could be inferred ({self._hindrance})"
        if not self._seen:
            return ""
        if self.is_vouched_for:
            return "; inputs were inferred, and only those that the validator accepts were tried"
        return (
            "; inputs were inferred, and nothing vouches for them: to prove holes, add a validator, "
            "or run `judge infer --write` and check what it writes"
        )

    @cached_property
    def _described(self) -> Aimed | None:
        """Beside generators, an inferred one serves only to shrink, and only under a validator."""
        problem = self._problem
        if problem.input:
            return Aimed(problem.input, problem.spec_file)
        try:
            return self._inferred(self._path) if self._is_inferred or problem.validators else None
        except ProblemError as error:
            self._hindrance = error.diagnostic.message.partition("\n")[0] * self._is_inferred
            return None

    def _inferred(self, solution: Path | None) -> Aimed:
        from judge.infer.assuming import infer_for

        return Aimed(infer_for(self._problem, solution).description, self._problem.spec_file)

    def _from_second_guess(self, known: list[Spare]) -> list[Spare]:
        """How the reference reads can mislead the inference, so the tests alone get a turn."""
        with suppress(ProblemError):
            guess = self._inferred(None)
            if len(found := list(self._from(guess, guess.amount))) > len(known):
                self._described = guess
            return [it for it in found if it not in known]
        return []

    @property
    def _drawn_from(self) -> Aimed | None:
        return self._described if self._problem.input or self._is_inferred else None

    @cached_property
    def _random(self) -> list[Spare]:
        self._engine.listener(Working(f"{self._problem.id}: making inputs"))
        found: list[Spare] = []
        try:
            found += self._from(described, described.amount) if (described := self._drawn_from) else ()
        except ProblemError as error:
            if not self._is_inferred:
                raise
            self._hindrance = error.diagnostic.message.partition(";")[0]
        if self._is_inferred and self._refused > len(found):
            found += self._from_second_guess(found)
        generated: list[Spare] = []
        for entry in self._entries:
            assert entry.program
            generator = Generator(self._engine, entry.program, entry.args, None, self._described)
            generated += self._from(generator, max(_LEAST_GENERATED, _GENERATED // len(self._entries)))
        return found + sorted(generated, key=lambda spare: spare.test.input.stat().st_size)

    def _with(self, described: Aimed, pinning: Pinning) -> list[Spare]:
        if pinning not in self._pinned:
            self._pinned[pinning] = list(self._answered(described, map(_plain, described.pinned(pinning))))
        return self._pinned[pinning]

    def _from(self, source: Source, amount: int) -> Iterator[Spare]:
        """Up to `amount`, and fewer where they are large or refused."""

        def offers() -> Iterator[Candidate]:
            size, slow, refused, seen = 0, self._too_slow, self._refused, len(self._seen)
            for batch in islice(source.batches(self._seed, self._feedback), _OFFERS_PER_INPUT * amount):
                for candidate in batch:
                    yield candidate
                    size += len(candidate.text)
                    is_hopeless = self._refused - refused > _MOST_REFUSALS + 0.8 * (len(self._seen) - seen)
                    if size > _BYTES_OF_A_SOURCE or self._too_slow > slow + 1 or is_hopeless:
                        return

        return islice(
            _affordable(self._answered(source, islice(offers(), _OFFERS_PER_INPUT * amount))), amount
        )

    def _answered(self, source: Source, offers: Iterable[Candidate]) -> Iterator[Spare]:
        return (spare for spare in self._each(source, offers) if spare)

    def _each(self, source: Source, offers: Iterable[Candidate]) -> Iterator[Spare | None]:
        def answer(offer: tuple[Candidate, int]) -> tuple[str, Spare | Exception | None]:
            key = key_of(offer[0].text)
            try:
                return key, self._seen[key] if key in self._seen else self._answer(source, *offer)
            except (InvalidInput, OracleFails) as error:
                return key, error

        numbered = zip(offers, self._names, strict=False)
        outcomes: Iterator[tuple[str, Spare | Exception | None]] = in_order(
            lambda offer: self._engine.pool.submit(answer, offer), numbered, 2
        )
        for key, outcome in outcomes:
            if isinstance(outcome, Exception):
                self._pass_over(outcome)
                outcome = None
            yield self._seen.setdefault(key, outcome)

    def _answer(self, source: Source, candidate: Candidate, number: int) -> Spare:
        trial = self._trials.run(candidate.text)  # the reference against itself, by the problem's rules
        if trial.result.verdict != Verdict.AC:
            raise OracleFails(candidate.text, trial.result)
        test = Test(f"input {number}", self._folder / f"{number}.in", self._folder / f"{number}.out")
        test.input.write_bytes(candidate.text.encode())
        test.answer.write_bytes(trial.expected or b"")
        return Spare(test, trial.result.time_ms / 1000, source, replace(candidate, text=""))

    def _pass_over(self, error: Exception) -> None:
        if not isinstance(error, OracleFails):
            self._refused += 1
            self._feedback.refusals = True
        elif error.verdict in (Verdict.TLE, Verdict.MLE, Verdict.OLE):
            self._too_slow += 1
        else:
            self.reference_fails(error)


def _affordable(spares: Iterable[Spare]) -> Iterator[Spare]:
    """Each once. Every survivor runs on them all, so a slow reference gets fewer."""
    taken: dict[Test, float] = {}
    for spare in spares:
        if spare.test not in taken:
            taken[spare.test] = spare.seconds
            yield spare
        if len(taken) >= _LEAST_INPUTS and sum(taken.values()) > _REFERENCE_SECONDS:
            return


def _plain(text: str) -> Candidate:
    return Candidate(text=text, size=None)
