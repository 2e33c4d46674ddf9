"""YAML files as they were parsed before: importing the parser would be a tenth of a short command's time."""

from pathlib import Path

import msgspec

from judge.cache.store import Store, file_digest, key_of
from judge.model import ProblemError
from judge.parsing import tree
from judge.parsing.tree import Node

_PARSER = [Path(tree.__file__).with_name(name) for name in ("tree.py", "nodes.py")]


def recall_or_parse(text: str, path: Path) -> Node:
    try:
        store = Store.default()
    except ProblemError:  # a command that needs the cache says so itself
        return tree.parse(text, path)
    key = key_of("yaml", text, [file_digest(file) for file in _PARSER])
    if record := store.read(key):
        return msgspec.msgpack.decode(record, type=Node, dec_hook=lambda *_: path)
    root = tree.parse(text, path)
    store.write(key, msgspec.msgpack.encode(root, enc_hook=lambda _: None))
    return root
