"""The document that --json prints."""

import json
from collections.abc import Iterable

from rlgrade.results import Result


def json_document(results: Iterable[Result]) -> str:
    return json.dumps({"submissions": [result.to_dict() for result in results]}, allow_nan=False)
