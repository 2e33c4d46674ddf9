"""pass@k: the chance that one of k samples, drawn without replacement, is accepted."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import comb
from statistics import fmean

from judge.commands.grade.buckets import Bucket
from judge.commands.grade.records import PassAt
from judge.model import Diagnostic, ProblemError, Verdict, diagnostic
from judge.parsing.phrases import counted
from judge.parsing.spelling import quoted


def estimate(samples: int, accepted: int, k: int) -> float:
    """Unbiased, unlike 1 - (1 - accepted / samples) ** k."""
    return 1 - comb(samples - accepted, k) / comb(samples, k)


def check_counts(buckets: Sequence[Bucket], k: int) -> list[Diagnostic]:
    """Refuses a k that is too large, and warns of averages that cannot be compared."""
    problems: Counter[str] = Counter()
    for bucket in buckets:
        samples = Counter(label.who for label in bucket.labels())
        who, fewest = samples.most_common()[-1]
        if fewest < k:
            have = f"{quoted(who)} has only {counted(fewest, 'sample')} of {bucket.problem}"
            raise ProblemError(f"pass@{k} needs {k} samples of each problem, but {have}; lower --pass-at")
        problems.update(samples.keys())
    return [
        diagnostic(f"pass@k of {quoted(who)} covers only {count:,} of the {len(buckets):,} problems")
        for who, count in problems.items()
        if count < len(buckets)
    ]


def pass_at(buckets: Iterable[Bucket], ks: Sequence[int]) -> PassAt:
    """None where a sample got JE or SKIP: to count that as a failure would blame the model."""
    tallies: dict[str, Counter[tuple[int, int]]] = {}  # (samples, accepted) -> how many problems
    unknown = set()
    for bucket in buckets:
        samples: Counter[str] = Counter()
        accepted: Counter[str] = Counter()
        for row in range(len(bucket)):
            result = bucket.result(row)
            samples[who := result.who or ""] += 1
            accepted[who] += result.verdict == Verdict.AC
            if result.verdict in (Verdict.JE, Verdict.SKIP):
                unknown.add(who)
        for who, count in samples.items():
            tallies.setdefault(who, Counter())[count, accepted[who]] += 1

    def mean(who: str, k: int) -> float | None:
        tally = tallies[who]
        shares = [estimate(*counts, k) for counts in tally]
        return None if who in unknown else round(fmean(shares, list(tally.values())), 12)

    return {who: {str(k): mean(who, k) for k in ks} for who in tallies}
