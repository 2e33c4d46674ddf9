"""Takes problems from the Competitive Companion extension, over HTTP on loopback."""

import errno
import re
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from itertools import chain, count
from pathlib import Path
from queue import Full, Queue
from socketserver import ThreadingTCPServer
from typing import Any

from judge.commands.formats.companion import MAX_BYTES, Task, parse_task, read_companion
from judge.commands.formats.package import Package
from judge.commands.formats.writing import Imported, taken, write_package
from judge.infer.inference import Sample, infer
from judge.model import ProblemError
from judge.parsing.phrases import megabytes
from judge.problem.naming import slug
from judge.problem.spec import read_spec

LOOPBACK = "127.0.0.1"
REQUEST_SECONDS = 10.0
_MOST_CONNECTIONS = 64
_MOST_WAITING = 256
_OWN_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.I)
_EXTENSION = re.compile(r"(chrome|moz|safari-web)-extension://[\w.@{}-]+")


class Inbox(ThreadingTCPServer):
    """Its threads only read and reply. Whoever takes from `arrivals` does the work."""

    daemon_threads = True
    allow_reuse_address = True
    request_queue_size = _MOST_CONNECTIONS

    def __init__(self, port: int) -> None:
        self.arrivals: Queue[Task | ProblemError] = Queue(_MOST_WAITING)
        self._places = threading.Semaphore(_MOST_CONNECTIONS)
        super().__init__((LOOPBACK, port), _Handler)

    def verify_request(self, request: Any, client_address: Any) -> bool:
        return self._places.acquire(blocking=False)

    def finish_request(self, request: Any, client_address: Any) -> None:
        # For the whole request: a timeout on each read would let a trickle go on for ever.
        deadline = threading.Timer(REQUEST_SECONDS, _hang_up, [request])
        deadline.daemon = True
        deadline.start()
        try:
            with suppress(OSError):  # the sender has gone
                super().finish_request(request, client_address)
        finally:
            deadline.cancel()
            self._places.release()


def _hang_up(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


class _Handler(BaseHTTPRequestHandler):
    """Other methods get 501 and no CORS headers, so a web page's preflight fails."""

    server: Inbox

    def do_POST(self) -> None:
        status, arrival = self._read()
        try:
            self.server.arrivals.put_nowait(arrival)
        except Full:
            status = HTTPStatus.SERVICE_UNAVAILABLE
        self.send_response(status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def _read(self) -> tuple[HTTPStatus, Task | ProblemError]:
        headers = self.headers
        is_ours = all(_EXTENSION.fullmatch(origin) for origin in headers.get_all("Origin", []))
        if not is_ours or not all(_OWN_HOST.fullmatch(host) for host in headers.get_all("Host", [])):
            return HTTPStatus.FORBIDDEN, ProblemError("ignored a request from a web page")
        if headers.get_content_type() != "application/json":
            return HTTPStatus.UNSUPPORTED_MEDIA_TYPE, ProblemError(
                "ignored a request that is not application/json"
            )
        length = headers.get("Content-Length", "")
        if not re.fullmatch("[0-9]{1,30}", length):
            return HTTPStatus.LENGTH_REQUIRED, ProblemError("ignored a request that states no length")
        if int(length) > MAX_BYTES:
            return HTTPStatus(413), ProblemError(f"ignored a request over {megabytes(MAX_BYTES)}")
        try:
            return HTTPStatus.OK, parse_task(self.rfile.read(int(length)))
        except ProblemError as error:
            return HTTPStatus.BAD_REQUEST, error

    def log_message(self, format: str, *args: Any) -> None:
        """The base class would print."""


@contextmanager
def listening(port: int) -> Iterator[Inbox]:
    try:
        inbox = Inbox(port)
    except OSError as error:
        cause = "another program is using it" if error.errno == errno.EADDRINUSE else error.strerror
        message = f"cannot listen on port {port}: {cause}; choose another with --port"
        raise ProblemError(f"{message}, such as 1327, 4244 or 6174, which the extension also tries") from None
    with inbox:
        threading.Thread(target=inbox.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield inbox
        finally:
            inbox.shutdown()


def receive(task: Task, root: Path, short_id: str | None = None) -> Imported | Path:
    """Under the first free id, or else the folder that holds this problem already."""
    package = read_companion(task)
    base = short_id or slug(task.name) or "problem"
    for id in chain([base], (f"{base}-{number}" for number in count(2))):
        if not taken(root, id):
            break
        with suppress(ProblemError):
            known = read_spec(root / "problems" / id)
            # A contest's problem has several addresses.
            if (task.url and known.source == task.url) or (short_id and known.title == task.name.strip()):
                return root / "problems" / id
    package.comment = "" if task.interactive else _inferred_block(package)
    return write_package(package, root, id)


def _inferred_block(package: Package) -> str:
    """Commented out: a guess must not refuse anyone's tests."""
    samples = [
        Sample(Path(case.label), case.input.decode(), case.answer.count(b"\n"))
        for case in package.tests
        if isinstance(case.input, bytes) and isinstance(case.answer, bytes)
    ]
    try:
        block = infer(samples).block
    except ProblemError:
        return ""
    return "\n" + "".join(line if line.startswith("#") else f"# {line}" for line in block.splitlines(True))
