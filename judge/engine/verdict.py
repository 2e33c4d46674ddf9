"""Facts -> verdict. Pure: the one place where the order MLE, OLE, TLE, RE is decided."""

import signal

from judge.model import Limits, Verdict
from judge.parsing.phrases import megabytes
from judge.sandbox.job import Facts

_SIGNAL_CAUSES = {
    "SIGSEGV": "a bad memory access, or a stack overflow",
    "SIGBUS": "a bad memory access",
    "SIGABRT": "abort(), a failed assertion or an uncaught exception",
    "SIGFPE": "a division by zero",
    "SIGILL": "an illegal instruction, such as a function that ends with no return",
    "SIGTRAP": "a trap, such as a function that ends with no return",
}


def run_verdict(facts: Facts, limits: Limits, said_out_of_memory: bool) -> Verdict:
    """AC here means only that the output is worth reading."""
    if facts.stopped == "memory" or (facts.memory_kb or 0) * 1024 > limits.memory_bytes:
        return Verdict.MLE
    if facts.exit_code != 0 and said_out_of_memory:
        return Verdict.MLE
    if facts.stopped == "output" or facts.exit_code == -signal.SIGXFSZ:
        return Verdict.OLE
    if facts.stopped in ("time", "wall") or facts.cpu > limits.seconds:
        return Verdict.TLE
    return Verdict.AC if facts.succeeded else Verdict.RE


def describe_ending(facts: Facts, limits: Limits, said_out_of_memory: bool = False) -> str:
    """What a program that failed did, to follow its name."""
    verdict = run_verdict(facts, limits, said_out_of_memory)
    if verdict == Verdict.MLE:
        return f"needed more than {megabytes(limits.memory_bytes)} of memory"
    if verdict == Verdict.OLE:
        return f"wrote more than {megabytes(limits.output_bytes)}"
    if verdict == Verdict.TLE and facts.cpu <= limits.seconds:
        return f"was still waiting or sleeping after {facts.wall:.1f} s"
    if verdict == Verdict.TLE:
        return f"needed more than {limits.seconds:g} s of CPU time"
    if facts.stopped:
        excess = {"processes": "too many processes or threads", "scratch": "too much scratch space"}
        return f"used {excess[facts.stopped]}"
    if facts.exit_code >= 0:
        return f"exited with status {facts.exit_code}"
    name = next((known.name for known in signal.Signals if known == -facts.exit_code), None)
    cause = f" ({_SIGNAL_CAUSES[name]})" if name in _SIGNAL_CAUSES else ""
    return f"was ended by {name or f'signal {-facts.exit_code}'}{cause}"
