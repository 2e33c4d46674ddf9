"""Messages, with file descriptors attached, between the judge and a launcher."""

from __future__ import annotations

import _socket
import marshal
import os
import struct
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Sequence

    Message = dict[str, Any]

STOP: Message = {}  # ends the job that is running, if one is
AGAIN: Message = {"again": True}  # the last job once more, on new streams
READY: Message = {"ready": True}  # a warm launcher has set itself up
_LENGTH = struct.Struct("I")
_RECEIVING = _socket.MSG_WAITALL | (0x40000000 if sys.platform == "linux" else 0)  # MSG_CMSG_CLOEXEC
_MARSHAL_VERSION = 4  # read by every Python 3


def send(channel: _socket.socket, message: Message, descriptors: Sequence[int] = ()) -> None:
    body = marshal.dumps(message, _MARSHAL_VERSION)
    data = _LENGTH.pack(len(body)) + body
    rights = (_socket.SOL_SOCKET, _socket.SCM_RIGHTS, struct.pack(f"{len(descriptors)}i", *descriptors))
    sent = channel.sendmsg([data], [rights] if descriptors else [])
    if sent < len(data):
        channel.sendall(data[sent:])


def let_go(descriptor: int) -> None:
    """Closes what it stands for, and leaves the number for its owner to close."""
    spare = os.pipe()
    os.dup2(spare[0], descriptor, inheritable=False)
    for end in spare:
        os.close(end)


def receive(channel: _socket.socket) -> tuple[Message, tuple[int, ...]]:
    """The next message; EOFError once the other side is gone."""
    try:
        header, attached, _, _ = channel.recvmsg(_LENGTH.size, 64, _RECEIVING)
        (remaining,) = _LENGTH.unpack(header)
        body = b""
        while remaining:
            part = channel.recv(remaining)
            if not part:
                raise EOFError
            body += part
            remaining -= len(part)
    except (OSError, struct.error):
        raise EOFError from None
    rights = attached[0][2] if attached else b""
    return marshal.loads(body), struct.unpack(f"{len(rights) // 4}i", rights)
