"""Checks parameters against methods.json, which is generated from protocol/."""

from __future__ import annotations

import json
import os
import re
from typing import Any

from ..base.errors import DriverError, Json

with open(os.path.join(os.path.dirname(__file__), "../../methods.json"), encoding="utf-8") as _file:
    METHODS: dict[str, Json] = json.load(_file)

_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "string": ((str,), "a string"),
    "integer": ((int,), "an integer"),
    "number": ((int, float), "a number"),
    "boolean": ((bool,), "true or false"),
    "array": ((list,), "an array"),
    "object": ((dict,), "an object"),
    "null": ((type(None),), "null"),
}


class _Mismatch(Exception):
    pass


def validate(method: str, params: Any) -> Json:
    """Returns the parameters with their defaults filled in."""
    schema = METHODS[method]["params"]
    try:
        return _check(params, schema, "params", schema.get("$defs", {}))
    except _Mismatch as mismatch:
        names = ", ".join(schema["properties"]) or "no parameters"
        raise DriverError(
            "invalid_params",
            f"Wrong parameters for {method}: {mismatch}.",
            f"{method} takes: {names}.",
        ) from None


def _check(value: Any, schema: Json, path: str, definitions: Json) -> Any:
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rsplit("/", 1)[1]]
    if "anyOf" in schema:
        return _check_any_of(value, schema["anyOf"], path, definitions)
    if "type" in schema:
        names = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
        if not any(type(value) in _TYPES[name][0] for name in names):
            raise _Mismatch(f"{path} must be {' or '.join(_TYPES[name][1] for name in names)}")
    if "enum" in schema and value not in schema["enum"]:
        raise _Mismatch(f"{path} must be one of {', '.join(schema['enum'])}")

    if isinstance(value, dict):
        return _check_object(value, schema, path, definitions)
    if isinstance(value, list):
        _check_range(len(value), schema, "minItems", "maxItems", f"the length of {path}")
        items = schema.get("items", {})
        return [_check(item, items, f"{path}[{i}]", definitions) for i, item in enumerate(value)]
    if isinstance(value, str):
        _check_text(value, schema, path)
    elif isinstance(value, (int, float)):
        _check_range(value, schema, "minimum", "maximum", path)
    return value


def _check_any_of(value: Any, choices: list[Json], path: str, definitions: Json) -> Any:
    problems = []
    for choice in choices:
        try:
            return _check(value, choice, path, definitions)
        except _Mismatch as mismatch:
            problems.append(str(mismatch))
    raise _Mismatch(", or ".join(problems))


def _check_object(value: Json, schema: Json, path: str, definitions: Json) -> Json:
    prefix = "" if path == "params" else f"{path}."
    properties = schema.get("properties", {})
    checked = {name: spec["default"] for name, spec in properties.items() if "default" in spec}
    for name, item in value.items():
        spec = properties.get(name, schema.get("additionalProperties", {}))
        if spec is False:
            raise _Mismatch(f"{prefix}{name} is not a parameter")
        checked[name] = _check(item, spec, prefix + name, definitions)
    for name in schema.get("required", ()):
        if name not in checked:
            raise _Mismatch(f"{prefix}{name} is missing")
    return checked


def _check_text(value: str, schema: Json, path: str) -> None:
    _check_range(len(value), schema, "minLength", "maxLength", f"the length of {path}")
    if "\0" in value or (not value.isascii() and re.search("[\ud800-\udfff]", value)):
        raise _Mismatch(f"{path} must not hold a NUL or half of a surrogate pair")
    # Python's `$` also matches before a final newline, which JSON Schema's does not.
    pattern = re.sub(r"\$$", r"\\Z", schema.get("pattern", ""))
    if not re.search(pattern, value):
        wanted = "be a single line" if "\n" in value else f"match {schema['pattern']}"
        raise _Mismatch(f"{path} must {wanted}")


def _check_range(value: float, schema: Json, low: str, high: str, what: str) -> None:
    if low in schema and not value >= schema[low]:
        raise _Mismatch(f"{what} must be at least {schema[low]}")
    if high in schema and not value <= schema[high]:
        raise _Mismatch(f"{what} must be at most {schema[high]}")
