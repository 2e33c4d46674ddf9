"""Runs a solution and an interactor, carries what they say, and finds out which of them ended first.

No pipe breaks, and end-of-file is the relay's to give, so the interactor never sees a failure. When the
solution fails, the interactor first reads all that it wrote, and is then offered one blank. An interactor
that takes the blank was waiting for more, so the failure came first. One that ends without it had already
made up its mind. No clock decides between the two.
"""

import fcntl
import os
import select
import sys
import termios
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, suppress

from msgspec.structs import replace

from judge.engine.transcript import Transcript
from judge.model import MB
from judge.sandbox import Sandbox
from judge.sandbox.job import Cancellation, Cancelled, Facts, Job
from judge.sandbox.streams import Stream

_CHUNK, _MOST_HELD = 1 << 16, MB
_LOOK_MS = 2
_PARTING_SECONDS = 0.2  # for a rejected solution to end by itself, which only gets it its time and memory
_CATCHING_UP_SECONDS = 10
_PROMPT_SECONDS = 0.05
_CLOSING_MS = 50  # a stdout that closes this long before the program ends was closed on purpose


class Party:
    """One program, and the relay's ends of its pipes. Its own end of stdin stays open here too.

    A program that is slow to get through its input buffer looks like one that hangs. So a paced one gets
    its input in portions, each once it has taken the last. They double while it takes them promptly.
    """

    def __init__(self, job: Job, stderr: Stream, mark: str, is_paced: bool = False) -> None:
        self.job, self.stderr, self.mark = replace(job, owns_stdout=True), stderr, mark
        self.stop = Cancellation()
        self.outcome: Future[Facts | None] = Future()  # None: it was stopped
        self.ended_at: float | None = None
        self.closed_at: float | None = None  # its stdout
        self.said_bytes = 0
        self.was_given_end = False
        self.held = bytearray()  # on its way to this program
        self.is_paced = is_paced
        self.served_at = 0.0  # when it got its latest portion
        self._portion = 1
        self._open: list[int] = []
        self._thread: threading.Thread | None = None

    def start(self, sandbox: Sandbox) -> None:
        self._stdin, self.inlet = self._pipe()
        self.outlet, stdout = self._pipe()
        self.bell, ring = self._pipe()
        os.set_blocking(self.inlet, False)
        os.set_blocking(self.outlet, False)

        def run() -> None:
            try:
                streams = [self._stdin, stdout, self.stderr.descriptor]
                self.outcome.set_result(sandbox.run(self.job, streams, self.stop))
            except BaseException as error:
                if isinstance(error, Cancelled) and self.stop.requested:
                    self.outcome.set_result(None)
                else:
                    self.outcome.set_exception(error)
            os.write(ring, b".")

        self._thread = threading.Thread(target=run)
        self._thread.start()

    def serve(self) -> None:
        """Passes on what it can of `held`."""
        if self.is_paced:
            if not self._is_pipe_empty():
                return
            if len(self.held) > self._portion and time.monotonic() < self.served_at + _PROMPT_SECONDS:
                self._portion = min(2 * self._portion, _CHUNK)
            self.served_at = time.monotonic()
        with suppress(BlockingIOError):
            del self.held[: os.write(self.inlet, self.held[: self._portion] if self.is_paced else self.held)]

    def has_read_all(self) -> bool:
        return not self.held and self._is_pipe_empty()

    def _is_pipe_empty(self) -> bool:
        unread = select.poll()
        unread.register(self._stdin, select.POLLIN)
        return not unread.poll(0)

    @property
    def unread_bytes(self) -> int:
        in_pipe = fcntl.ioctl(self._stdin, termios.FIONREAD, bytes(4))
        return len(self.held) + int.from_bytes(in_pipe, sys.byteorder)

    def end_input(self) -> None:
        if not self.held and not self.was_given_end:
            self.was_given_end = True
            self._open.remove(self.inlet)
            os.close(self.inlet)

    def close(self) -> None:
        self.stop.cancel()
        if self._thread:
            self._thread.join()
        for descriptor in self._open:
            os.close(descriptor)

    def _pipe(self) -> tuple[int, int]:
        self._open += (ends := os.pipe())
        return ends


class Relay:
    def __init__(self, solution: Party, interactor: Party, heeds_closing: bool) -> None:
        """`heeds_closing`: the interactor gets end-of-file once a running solution closes its stdout."""
        self.solution, self.interactor = solution, interactor
        self.passed_closing_on = False
        self._heeds_closing = heeds_closing
        self.transcript = Transcript()
        self.last_word_at = time.monotonic()
        self.interactor_was_waiting = False
        self.is_swamped = False  # the interactor was stopped while it worked through the solution's output

    def run(
        self,
        sandbox: Sandbox,
        has_failed: Callable[[Facts], bool],
        is_content: Callable[[Facts], bool],
        timeout: float,
        cancellation: Cancellation,
    ) -> None:
        """`has_failed` is asked of the solution, and `is_content` of the interactor, once each has ended."""
        solution, interactor = self.solution, self.interactor
        with ExitStack() as stack:
            for party in (interactor, solution):
                stack.callback(party.close)
                stack.enter_context(cancellation.calling(party.stop.cancel))
                party.start(sandbox)
            while not (solution.ended_at or interactor.ended_at):
                self._carry(_CLOSING_MS if solution.closed_at else None)
                self._pass_closing_on()
            if self.passed_closing_on:
                self._await_exit(solution, None)
                self._await_exit(interactor, timeout)
            elif interactor.ended_at:
                facts = interactor.outcome.result()
                self._await_exit(solution, None if facts and is_content(facts) else _PARTING_SECONDS)
            elif (facts := solution.outcome.result()) is None or has_failed(facts) or self.is_flooded:
                self._drain(timeout)
            else:
                self._await_exit(interactor, timeout)
            is_reading = bool(interactor.held) and time.monotonic() < interactor.served_at + timeout / 2
            self.is_swamped = not interactor.ended_at and (is_reading or self._is_far_behind())
        if cancellation.requested:
            raise Cancelled

    @property
    def is_flooded(self) -> bool:
        return self.solution.said_bytes + self.solution.stderr.size > self.solution.job.limits.output_bytes

    def _is_far_behind(self) -> bool:
        """It has begun to read, and has more left than it has got through."""
        unread = self.interactor.unread_bytes
        return (
            not self.interactor.is_paced
            and unread >= _CHUNK
            and 0 < self.solution.said_bytes - unread < unread
        )

    def _pass_closing_on(self) -> None:
        closed_at = self.solution.closed_at
        is_due = closed_at and time.monotonic() > closed_at + _CLOSING_MS / 1000
        if self._heeds_closing and is_due and not self.solution.ended_at:
            self.interactor.end_input()
            self.passed_closing_on = self.interactor.was_given_end

    def _await_exit(self, party: Party, seconds: float | None) -> None:
        deadline = seconds and time.monotonic() + seconds
        while not party.ended_at and not (deadline and time.monotonic() > deadline):
            party.end_input()
            self._carry(10 * _LOOK_MS)

    def _drain(self, timeout: float) -> None:
        interactor, started, offered = self.interactor, time.monotonic(), False
        while time.monotonic() < started + timeout:
            has_ended = interactor.ended_at  # first, as it may take the blank and end at any moment
            if offered and interactor.has_read_all():
                self.interactor_was_waiting = True
                if time.monotonic() > started + _PARTING_SECONDS:  # it was busy, and kept the other waiting
                    self.last_word_at = time.monotonic()
                self._listen_out(interactor, self.solution)
                return
            if has_ended or (time.monotonic() > started + _CATCHING_UP_SECONDS and self._is_far_behind()):
                return
            if not offered and interactor.has_read_all():
                offered = bool(os.write(interactor.inlet, b" "))
            self._carry(_LOOK_MS)

    def _carry(self, timeout_ms: int | None = None) -> None:
        pairs = (self.solution, self.interactor), (self.interactor, self.solution)
        waiting = select.poll()
        for party, other in pairs:
            if not party.ended_at:
                waiting.register(party.bell, select.POLLIN)
                if len(other.held) < _MOST_HELD and not party.closed_at:
                    waiting.register(party.outlet, select.POLLIN)
                if party.held and party.is_paced:
                    timeout_ms = _LOOK_MS
                elif party.held:
                    waiting.register(party.inlet, select.POLLOUT)
        ready = dict(waiting.poll(timeout_ms))
        for party, other in pairs:
            if party.bell in ready:
                party.ended_at = time.monotonic()
                party.held.clear()
                self._listen_out(party, other)
            elif party.outlet in ready:
                self._listen(party, other)
        for party, _ in pairs:
            if party.held:
                party.serve()
        if self.interactor.closed_at:
            self.solution.end_input()
        if (
            self.solution.said_bytes > self.solution.job.limits.output_bytes
            and not self.solution.stop.requested
        ):
            self.solution.stop.cancel()

    def _listen_out(self, party: Party, other: Party) -> None:
        for _ in range(_MOST_HELD // _CHUNK + 1):  # more than a pipe holds
            if not self._listen(party, other):
                return

    def _listen(self, party: Party, other: Party) -> bool:
        try:
            data = os.read(party.outlet, _CHUNK)
        except BlockingIOError:
            return False
        if not data:
            party.closed_at = party.closed_at or time.monotonic()
            return False
        party.said_bytes += len(data)
        self.last_word_at = time.monotonic()
        self.transcript.add(party.mark, data)
        if not other.ended_at:
            other.held += data
        return True
