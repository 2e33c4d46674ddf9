"""What `check --timing` found, in words."""

from collections.abc import Iterator

from judge.model import Timing
from judge.report.screen import Line, Screen


def timing_lines(screen: Screen, timing: Timing) -> Iterator[Line]:
    scope = f" for {timing.language}" if timing.language else ""
    yield from screen.paragraph(
        f"{timing.problem}: the time limit{scope} is {timing.time_limit:g} s", style="bold"
    )
    for label, it in (
        ("slowest accepted", timing.slowest_accepted),
        ("fastest too slow", timing.fastest_too_slow),
    ):
        figure = f"{'at least ' * it.stopped}{it.seconds:.2f} s  {it.solution} on {it.test}" if it else "none"
        aside = " (scaled from its group's limit)" if it and it.scaled else ""
        yield [(f"  {label}  ", "dim"), (screen.safe(figure), ""), (aside, "dim")]
    if timing.limits is None:
        fix = "add larger tests, or speed up the accepted solution"
        yield from screen.paragraph(f"No time limit parts them with a margin; {fix}.", 2, "red")
        return
    least, most = timing.limits
    span = f"of {least:g} s or more" if most is None else f"from {least:g} s to {most:g} s"
    span = f"of {least:g} s" if least == most else span
    effect = "parts them with" if timing.slowest_accepted and timing.fastest_too_slow else "leaves"
    fits = least <= timing.time_limit <= (most or timing.time_limit)
    ending = "." if fits else "; change `time_limit`."
    yield from screen.paragraph(f"A limit {span} {effect} a margin{ending}", 2, "green" if fits else "yellow")
