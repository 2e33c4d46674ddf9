"""A report as JUnit XML: a suite for each problem, a case for each solution and each error."""

from collections.abc import Sequence
from itertools import groupby
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from judge.model import Diagnostic, Report, Result, Verdict, diagnostic
from judge.report.failure import failure_text
from judge.report.text import bounded, visible


def render_junit(report: Report) -> bytes:
    root = Element("testsuites", name="judge")
    for problem, results in groupby(report.results, key=lambda result: result.problem):
        suite = SubElement(root, "testsuite", name=_attribute(problem))
        suite.extend([_case(result) for result in results])
    # An empty report would read as a pass.
    judged = any(result.verdict != Verdict.SKIP for result in report.results)
    if errors := report.errors or (() if judged else (diagnostic("nothing was judged"),)):
        root.append(_error_suite(errors))
    for element in (root, *root):
        _add_totals(element)
    ElementTree.indent(root)
    xml = bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"
    return xml.replace(b"##[", b"##&#91;").replace(b"::", b"&#58;:")  # the same text, but no CI command


def _attribute(text: str) -> str:
    """XML has no way to write most control characters, so they become escapes."""
    return visible(bounded(text, 500))


def _case(result: Result) -> Element:
    seconds = sum(test.wall_ms for test in result.tests) / 1000
    names = {"classname": _attribute(result.problem), "name": _attribute(result.solution)}
    case = Element("testcase", names, time=f"{seconds:.3f}")
    if result.verdict == Verdict.SKIP:
        SubElement(case, "skipped", message=_attribute(result.message))
    elif not result.as_expected:
        place = f" on {result.first_failure.name}" if result.first_failure else ""
        message = _attribute(f"{result.verdict}{place}, expected {result.expected}")
        tag = "error" if result.verdict == Verdict.JE else "failure"
        SubElement(case, tag, type=str(result.verdict), message=message).text = failure_text(result)
    return case


def _error_suite(errors: Sequence[Diagnostic]) -> Element:
    suite = Element("testsuite", name="errors")
    for number, error in enumerate(errors, 1):
        name = _attribute(f"{number}: {error.file or 'judge'}")
        case = SubElement(suite, "testcase", classname="errors", name=name, time="0")
        element = SubElement(case, "error", type="ProblemError", message=_attribute(str(error)))
        element.text = "\n".join(visible(line) for line in bounded(str(error)).split("\n"))
    return suite


def _add_totals(element: Element) -> None:
    for total, tag in (
        ("tests", "testcase"),
        ("failures", "failure"),
        ("errors", "error"),
        ("skipped", "skipped"),
    ):
        element.set(total, str(len(element.findall(f".//{tag}"))))
    element.set("time", f"{sum(float(case.attrib['time']) for case in element.iter('testcase')):.3f}")
