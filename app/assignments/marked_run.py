"""What the marking page's sandbox runs. It is given inputs only, and its answer is compared outside."""

import json

from app.assignments.own_data import Data, table_from
from app.assignments.running import outputs


def run(request: str) -> str:
    """`request` has `sources` and `cases`, and either a student's own `csv`, the `shared` data or neither."""
    given = json.loads(request)
    table = None
    if given["csv"] is not None:
        table = table_from(given["csv"])
    elif given["shared"] is not None:
        table = Data(**given["shared"]).shared()
    return json.dumps(outputs(given["sources"], given["cases"], table, forgiving=True))
