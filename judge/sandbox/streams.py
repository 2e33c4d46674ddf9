"""Nameless files for a program's input and output. Unlike pipes, they cannot deadlock."""

import fcntl
import os
import sys
from collections.abc import Iterable, Iterator
from typing import Self

_CHUNK = 1 << 18
_SEAL_FUTURE_WRITE = 0x10  # before Linux 6.7, F_SEAL_WRITE also refuses a shared mmap that only reads


class Stream:
    def __init__(self) -> None:
        if sys.platform == "linux":
            self.descriptor = os.memfd_create("stream", os.MFD_CLOEXEC | os.MFD_ALLOW_SEALING)
        else:
            import tempfile

            with tempfile.TemporaryFile() as file:
                self.descriptor = os.dup(file.fileno())

    @classmethod
    def holding(cls, chunks: Iterable[bytes]) -> Self:
        """An input: a copy, so that the program learns no path and can change no test."""
        stream = cls()
        try:
            size = 0
            for chunk in chunks:
                while chunk:
                    written = os.pwrite(stream.descriptor, chunk, size)
                    size += written
                    chunk = chunk[written:]
            if sys.platform == "linux":
                size_seals = fcntl.F_SEAL_GROW | fcntl.F_SEAL_SHRINK
                try:
                    fcntl.fcntl(stream.descriptor, fcntl.F_ADD_SEALS, size_seals | _SEAL_FUTURE_WRITE)
                except OSError:  # before Linux 5.1
                    fcntl.fcntl(stream.descriptor, fcntl.F_ADD_SEALS, size_seals | fcntl.F_SEAL_WRITE)
        except BaseException:
            stream.close()
            raise
        return stream

    @property
    def size(self) -> int:
        return os.fstat(self.descriptor).st_size

    def chunks(self) -> Iterator[bytes]:
        size = self.size
        for offset in range(0, size, _CHUNK):
            yield os.pread(self.descriptor, min(_CHUNK, size - offset), offset)

    def head(self, most: int) -> bytes:
        return os.pread(self.descriptor, min(most, self.size), 0)

    def tail(self, most: int) -> bytes:
        return os.pread(self.descriptor, most, max(0, self.size - most))

    def close(self) -> None:
        os.close(self.descriptor)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
