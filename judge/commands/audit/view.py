"""An audit, for people and as JSON."""

import sys
from collections.abc import Iterator, Sequence

from judge.commands.audit.coverage import listed_lines
from judge.commands.audit.records import Audit, AuditReport, Survivor, Unexecuted
from judge.model import Verdict
from judge.parsing.phrases import counted
from judge.report.failure import block
from judge.report.json_report import diagnostic_fields, encode, fields
from judge.report.screen import Line, Screen, show_diagnostics
from judge.report.text import bounded, clip_end

_MOST_STRETCHES = 20


def render_audit_json(report: AuditReport) -> bytes:
    return encode(
        {
            "schema": 1,
            "ok": report.status == 0,
            "seed": report.seed,
            "errors": list(map(diagnostic_fields, report.errors)),
            "warnings": list(map(diagnostic_fields, report.warnings)),
            "audits": list(map(_audit_fields, report.audits)),
        }
    )


def _audit_fields(audit: Audit) -> dict[str, object]:
    lines = sorted({line for stretch in audit.unexecuted or () for line in stretch.lines})
    return {
        **fields(audit, "problem", "reference", "mutants", "killed", "uncompiled", "unsampled"),
        **fields(audit, "unreached", "notes"),
        "unexecuted": None if audit.unexecuted is None else lines,
        "survivors": [fields(it, "line", "change") | _proof_fields(it) for it in audit.survivors],
        "wrong_solutions": [fields(it, "solution") | _proof_fields(it) for it in audit.wrong_solutions],
    }


def _proof_fields(survivor: Survivor) -> dict[str, object]:
    proof = survivor.proof
    return {
        "input": bounded(proof.input) if proof and proof.is_valid else None,
        "unproven": bounded(proof.input) if proof and not proof.is_valid else None,
        "file": proof and proof.file,
        "saved": proof and proof.saved,
    }


def show_audit(report: AuditReport) -> None:
    screen = Screen(sys.stdout)
    screen.show(line for audit in report.audits for line in _audit_lines(screen, audit))
    show_diagnostics(report.errors, report.warnings)
    if report.audits:
        screen.show(screen.paragraph(_summary(report), style="bold red" if report.status else "bold green"))


def _audit_lines(screen: Screen, audit: Audit) -> Iterator[Line]:
    outcome = (
        f"the tests kill {audit.killed:,} of {counted(audit.mutants, 'mutant')} of {audit.reference}"
        if audit.mutants
        else "no mutants"
    )
    yield from screen.paragraph(f"{audit.problem}: {outcome}", style="bold")
    for note in audit.notes:
        yield from _item(screen, note, 2, "yellow")
    survivors = (*audit.wrong_solutions, *audit.survivors)
    by_input: dict[str, list[Survivor]] = {}
    for survivor in survivors:
        if survivor.proof:
            by_input.setdefault(survivor.proof.input, []).append(survivor)
    for exposed in by_input.values():
        yield from _proof_lines(screen, exposed)
    if others := [survivor for survivor in survivors if not survivor.proof]:
        found = "no input was found that tells these from the reference"
        yield from screen.paragraph(f"Survivors; {found}:" if audit.searched else "Survivors:", 2)
        for survivor in others:
            aside = " (it failed once, but not again: undefined behaviour?)" * survivor.is_erratic
            yield from _item(screen, _named(survivor) + aside, 4, "yellow" if survivor.solution else "dim")
    if audit.unexecuted:
        yield from _unexecuted_lines(screen, audit.unexecuted)
    if audit.unreached:
        yield from screen.paragraph("Bounds that no test reaches:", 2, "yellow")
        for bound in audit.unreached:
            yield from screen.paragraph(bound, 4)
    elif audit.unreached is not None:
        yield from screen.paragraph("Every bound is reached.", 2)
    yield []


def _item(screen: Screen, text: str, indent: int, style: str) -> Iterator[Line]:
    """Its later lines are set in further, so that none looks like an item of its own."""
    for number, (_, *words) in enumerate(screen.paragraph(text, indent + 2, style)):
        yield [(" " * (indent + 2 * bool(number)), ""), *words]


def _named(survivor: Survivor) -> str:
    if survivor.solution:
        return f"{survivor.solution}: it is filed as wrong, and passes every test"
    return f"line {survivor.line}: {survivor.change}"


def _proof_lines(screen: Screen, exposed: list[Survivor]) -> Iterator[Line]:
    """Of the survivors that one input exposes."""
    proof = exposed[0].proof
    assert proof
    label, style = ("HOLE", "bold red") if proof.is_valid else ("UNPROVEN", "bold yellow")
    for survivor in exposed:
        yield from _item(screen, f"{label} at {_named(survivor)}", 2, style)
    if proof.file:
        yield from block(screen, "input", f"({counted(len(proof.input.encode()), 'byte')}, not shown)")
    else:
        yield from block(screen, "input", proof.input)
        yield from () if proof.is_exchange else block(screen, "expected", proof.expected)
    if len(exposed) == 1 and proof.is_exchange and not proof.file:
        yield from block(screen, "exchange", proof.got, from_end=True)
    elif len(exposed) == 1:
        is_output = proof.verdict in (Verdict.WA, Verdict.PE) and not proof.file
        yield from block(screen, *(("received", proof.got) if is_output else ("verdict", proof.verdict)))
    if path := proof.saved or proof.file:  # on one line, to be copied
        yield [(f"  {'saved as' if proof.saved else 'kept in':10}", "dim"), (screen.safe(path), "")]
    yield []


def _unexecuted_lines(screen: Screen, stretches: Sequence[Unexecuted]) -> Iterator[Line]:
    """A pasted library comes last, as it matters least."""
    yield from screen.paragraph("Lines that no test executes:", 2, "yellow")
    for stretch in sorted(stretches, key=lambda it: bool(it.functions))[:_MOST_STRETCHES]:
        lines = listed_lines(range(stretch.lines[0], stretch.lines[-1] + 1))
        text = f"never called: {', '.join(stretch.functions)}" if stretch.functions else stretch.text
        yield [(clip_end(screen.safe(f"    {lines}: {text}"), screen.width), "")]
    if (more := len(stretches) - _MOST_STRETCHES) > 0:
        yield from screen.paragraph(f"... and {more:,} more; --json lists them all", 4, "dim")


def _summary(report: AuditReport) -> str:
    holes = [hole for audit in report.audits for hole in audit.holes]
    searched = [audit for audit in report.audits if audit.searched]
    parts = []
    if searched:
        found = counted(len(holes), "hole") if holes else "no hole"
        parts.append(f"{found} in {counted(len(searched), 'problem')} (seed {report.seed})")
    if others := len(report.audits) - len(searched):
        parts.append(f"{counted(others, 'problem')} not searched for holes")
    survivors = (it for audit in report.audits for it in (*audit.survivors, *audit.wrong_solutions))
    if unproven := sum(bool(it.proof) and not it.is_hole for it in survivors):
        parts.append(f"{unproven:,} unproven")
    if report.errors:
        parts.append(counted(len(report.errors), "error"))
    if holes:
        is_fixed = all(hole.proof and hole.proof.saved for hole in holes)
        parts.append("now closed by new tests" if is_fixed else "--fix stores the inputs as tests")
    return f"{'FAILED' if report.status else 'OK'}: {'; '.join(parts)}"
