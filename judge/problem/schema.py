"""The JSON Schema of problem.yaml. It gives each key's usual spelling; the reader accepts more."""

import json

from judge.problem.spec import SPEC


def schema_text() -> str:
    heading = {
        "$schema": "http://json-schema.org/draft-07/schema#",  # the draft that editors know best
        "title": "problem.yaml",
        "description": "A problem's spec. Every key is optional.",
    }
    schema = heading | SPEC.schema() | {"type": ["object", "null"]}  # an empty file is a spec too
    return json.dumps(schema, indent=2) + "\n"
