"""Keeps to the cases that a game's rules can search, where they are the oracle."""

import time
from collections.abc import Iterator
from itertools import chain

from msgspec.structs import replace

from judge.inputs.cases import render
from judge.inputs.generation.plan import random_files
from judge.inputs.records import Case, Description
from judge.inputs.validate import is_valid
from judge.model import Verdict
from judge.rules.oracle import RulesOracle
from judge.shrink.minimize import Shrunk, deadline_for, shrink, until
from judge.shrink.sources.described import Described
from judge.shrink.sources.source import Candidate, Feedback, Size, size_of
from judge.shrink.trials import InvalidInput, OracleFails, Trials

_FILE_SECONDS = 0.25  # of search, for a file's cases
_STEP_SECONDS = 0.25  # of search, for a candidate of the shrinker
_SECONDS = 5  # to find a failure that can be searched, and as many to shrink it
_MOST_CASES = 2000
_ELSEWHERE = "The rules cannot search the case that fails in that test, so this was found among small inputs."


class Searchable(Described):
    """Inputs from `input`, without the cases that are too large. One search serves a whole file."""

    def __init__(self, trials: Trials, oracle: RulesOracle, description: Description) -> None:
        super().__init__(description, trials.problem.spec_file)
        self._trials, self._oracle = trials, oracle
        self._too_large: list[Size] = []  # even alone

    def batches(self, seed: int, feedback: Feedback) -> Iterator[list[Candidate]]:
        files, has_made_one = self.files(seed), False
        while self._description.cases.high > 1 and not (feedback.timeouts or feedback.refusals):
            file = next(files)
            small = [file[at] for at in self.places(file)]
            batch = self._candidates(iter([small])) if small else []
            if not (has_made_one := has_made_one or bool(batch)):
                break
            yield batch
        yield from super().batches(seed, feedback)

    def files(self, seed: int) -> Iterator[list[Case]]:
        return (it[:: 1 + len(it) // _MOST_CASES] for it in random_files(self._description, seed, self.file))

    def places(self, file: list[Case]) -> list[int]:
        """Of the smallest cases, as many as the rules can answer."""
        sizes = [size_of([render(self._description, [case])]) for case in file]
        order = sorted(range(len(file)), key=sizes.__getitem__)
        order = [at for at in order if not any(large.is_within(sizes[at]) for large in self._too_large)]
        count = self._oracle.answerable([file[at] for at in order], _FILE_SECONDS, self._trials.cancellation)
        if order and not count:
            self._too_large.append(sizes[order[0]])
        self.left_out += len(file) - count
        return sorted(order[:count])


def shrink_by_rules(
    trials: Trials, oracle: RulesOracle, description: Description, cases: list[Case], verdict: Verdict
) -> Shrunk | None:
    """`cases` got `verdict`. If those that can be searched pass, random ones are tried."""
    trials.oracle_cap = _STEP_SECONDS
    source, deadline = Searchable(trials, oracle, description), deadline_for(trials.engine, _SECONDS)
    with until(trials, deadline + 1):
        for file in chain([cases], source.files(seed=1)):
            places = source.places(file)
            if places and _fails(trials, description, small := [file[at] for at in places], verdict):
                break
            rules_disagree = file is cases and len(places) == len(cases)
            if rules_disagree or verdict == Verdict.RE or time.monotonic() > deadline:
                return None  # a crash is shrunk without answers
        shrunk = shrink(
            trials.renewed(), description, small, verdict, deadline=deadline_for(trials.engine, _SECONDS)
        )
        if shrunk and file is cases:
            return replace(shrunk, case=shrunk.case and places[shrunk.case - 1] + 1)
        return shrunk and replace(shrunk, case=None, notes=(_ELSEWHERE, *shrunk.notes))
    return None


def _fails(trials: Trials, description: Description, cases: list[Case], verdict: Verdict) -> bool:
    try:
        return (
            is_valid(description, cases) and trials.run(render(description, cases)).result.verdict == verdict
        )
    except (InvalidInput, OracleFails):
        return False
