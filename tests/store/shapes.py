"""`python -m tests.store.shapes`: records the shape of everything that the codec stores.

It refuses to record a change that older data could not be read into, unless the codec has gained an upgrade.
"""

import json
import sys
from pathlib import Path
from typing import get_args

from pydantic import TypeAdapter

from bot.store import codec
from bot.store.actions import Payload

KEPT = Path(__file__).parents[1] / "fixtures/shapes.json"
REQUIRED = "required"
FROM_A_FACTORY = "from a factory"


def _kinds_of_value(schema):
    """The set of things that a field may hold. A wider set still reads all that a narrower one wrote."""
    if alternatives := schema.get("anyOf") or schema.get("oneOf"):
        return {kind for alternative in alternatives for kind in _kinds_of_value(alternative)}
    if "enum" in schema or "const" in schema:
        return {json.dumps(value) for value in schema.get("enum") or [schema["const"]]}
    if "items" in schema:
        return {f"list of {kind}" for kind in _kinds_of_value(schema["items"])}
    if "prefixItems" in schema:
        return {f"tuple of {[sorted(_kinds_of_value(item)) for item in schema['prefixItems']]}"}
    return {schema.get("$ref", "").rpartition("/")[2] or schema["type"]}


def _fields(schema):
    if "properties" not in schema:
        return {"value": {"holds": sorted(_kinds_of_value(schema)), "default": REQUIRED}}
    unstated = dict.fromkeys(schema["properties"], FROM_A_FACTORY) | dict.fromkeys(schema.get("required", ()), REQUIRED)
    return {
        name: {"holds": sorted(_kinds_of_value(field)), "default": field.get("default", unstated[name])}
        for name, field in schema["properties"].items()
    }


def shapes_of(adapters):
    shapes = {}
    for name, adapter in adapters.items():
        schema = adapter.json_schema()
        for inner, definition in (schema.pop("$defs", {}) | {name: schema}).items():
            shapes |= {f"{inner}.{field}": shape for field, shape in _fields(definition).items()}
    return dict(sorted(shapes.items()))


def current():
    rolls = {roll.__name__: TypeAdapter(roll) for roll in get_args(get_args(Payload)[0])}
    return shapes_of({kind: TypeAdapter(record) for kind, record in codec.KINDS.items()} | rolls)


def _same_default(old, new):
    """A default that is itself a class may gain fields, which are checked as that class's own."""
    return old.items() <= new.items() if isinstance(old, dict) and isinstance(new, dict) else old in (REQUIRED, new)


def breaks(old, new):
    """The fields whose change would misread, or fail to read, what was stored in the old shape."""
    classes = {name.partition(".")[0] for name in old}
    lost = [
        name
        for name, shape in old.items()
        if name not in new
        or not set(shape["holds"]) <= set(new[name]["holds"])
        or not _same_default(shape["default"], new[name]["default"])
    ]
    unfilled = [
        n
        for n, shape in new.items()
        if n not in old and n.partition(".")[0] in classes and shape["default"] == REQUIRED
    ]
    return lost + unfilled


def problems():
    kept = json.loads(KEPT.read_text(encoding="utf-8"))
    return breaks(kept["shapes"], current()) if kept["version"] == codec.VERSION else []


if __name__ == "__main__":
    if KEPT.exists() and (found := problems()):
        sys.exit(f"Add an upgrade to migrations/upgrades.py for: {', '.join(found)}")
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(shape)}" for name, shape in current().items())
    KEPT.write_text(f'{{"version": {codec.VERSION}, "shapes": {{\n{lines}\n}}}}\n', encoding="utf-8")
