"""pdb commands that show values without running the program's code: no `__repr__`, no property.

Each value is a line of tab-separated name, type, summary, kind and, if it has one, expression.
"""

from __future__ import annotations

import ast
import builtins
import collections
import enum
import inspect
import itertools
import keyword
import re
import types
from typing import Any, Iterator

_SUMMARY_LENGTH = 200
_SUMMARY_DEPTH = 6
_SCALARS: dict[type, str] = {bool: "bool", int: "integer", float: "float", complex: "other"}
_TEXTS: tuple[Any, ...] = (str, bytes, bytearray)
_BRACKETS: dict[Any, str] = {
    collections.OrderedDict: "{}",
    dict: "{}",
    list: "[]",
    tuple: "()",
    set: "{}",
    frozenset: "{}",
    collections.deque: "[]",
}
_FUNCTIONS = (types.FunctionType, types.BuiltinFunctionType)
# Their `repr` shows only their own fields.
_PLAIN_TYPES = (type(None), type(...), range, types.GeneratorType, *_FUNCTIONS)
_PLAIN_MODULES = {"array", "datetime", "decimal", "fractions", "ipaddress", "pathlib", "re", "uuid"}
_ABSENT = object()


class RunsCode(Exception):
    pass


def do_show_locals(debugger: Any, _: str) -> None:
    """show_locals
    Print the selected frame's variables, each with its type and a summary."""
    for name, value in list(_locals(debugger).items()):
        if not name.startswith("__"):
            debugger.message(_row(name, value, name if _is_name(name) else None))


def do_show_path(debugger: Any, argument: str) -> None:
    """show_path length path
    Print a name's value, or that of a member or element, in at most that many characters."""
    try:
        length, path = argument.split(" ", 1)
        debugger.message(_row(path, _find(debugger, path), path, int(length)))
    except Exception as error:
        debugger.error(_complaint(error))


def do_show_children(debugger: Any, argument: str) -> None:
    """show_children [position,...]start+count path
    Print members or elements of the path's value, or of its child at those positions."""
    try:
        positions, count, path = re.split("[+ ]", argument, maxsplit=2)
        *trail, start = map(int, positions.split(","))
        value = _find(debugger, path)
        for position in trail:
            value = next(_children(value, position))[1]
        for name, child, step in itertools.islice(_children(value, start), int(count)):
            debugger.message(_row(name, child, None if trail or not step else path + step))
    except Exception as error:
        debugger.error(_complaint(error))


def _complaint(error: Exception) -> str:
    if isinstance(error, RunsCode):
        return "Only running code can tell"
    return f"{type(error).__name__}: {error}"


def _locals(debugger: Any) -> Any:
    return getattr(debugger, "curframe_locals", None) or debugger.curframe.f_locals


def _find(debugger: Any, path: str) -> Any:
    scope = collections.ChainMap(_locals(debugger), debugger.curframe.f_globals, builtins.__dict__)

    def follow(node: Any) -> Any:
        if isinstance(node, ast.Attribute):
            return _member(follow(node.value), node.attr)
        if isinstance(node, ast.Subscript):
            # Before Python 3.9 the index has a node around it.
            index: Any = node.slice
            index = index.value if type(index).__name__ == "Index" else index
            return _element(follow(node.value), ast.literal_eval(index))
        if not isinstance(node, ast.Name):
            raise RunsCode
        if node.id not in scope:
            raise NameError(f"name {node.id!r} is not defined")
        return scope[node.id]

    return scope[path] if path in scope else follow(ast.parse(path, mode="eval").body)


def _member(value: Any, name: str) -> Any:
    found = inspect.getattr_static(value, name, _ABSENT)
    if found is _ABSENT and not _inherited(value, "__getattr__"):
        raise AttributeError(f"{type(value).__name__!r} object has no attribute {name!r}")
    members = dict(_members(value))
    is_stored = name in members and (members[name] is found or _is_field(found))
    if isinstance(_inherited(value, "__getattribute__"), types.FunctionType):
        raise RunsCode
    if is_stored:
        return members[name]
    if found is _ABSENT or _inherited(found, "__get__"):
        raise RunsCode
    return found


def _is_field(descriptor: Any) -> bool:
    return type(descriptor).__name__ in ("member_descriptor", "_tuplegetter")


def _element(value: Any, key: Any) -> Any:
    if not _is_indexed_plainly(value):
        raise RunsCode
    is_missing = _is(value, dict) and not dict.__contains__(value, key)
    if is_missing and _inherited(value, "__missing__"):
        raise RunsCode
    return value[key]


def _is_indexed_plainly(value: Any) -> bool:
    getter = _inherited(value, "__getitem__")
    return any(getter is vars(base).get("__getitem__", _ABSENT) for base in (*_BRACKETS, *_TEXTS))


def _inherited(value: Any, name: str) -> Any:
    return next((vars(each)[name] for each in type(value).__mro__ if name in vars(each)), None)


def _is(value: Any, base: Any) -> bool:
    """`isinstance` would ask the value for its `__class__`."""
    return issubclass(type(value), base)


def _base(value: Any, bases: Any) -> Any:
    return next((base for base in bases if _is(value, base)), None)


def _members(value: Any) -> list[tuple[str, Any]]:
    members: dict[Any, Any] = {}
    if _is(value, tuple) and type(_inherited(value, "_fields")) is tuple:
        members.update(zip(_inherited(value, "_fields"), tuple.__iter__(value)))
    if _is(value, BaseException):
        members["args"] = vars(BaseException)["args"].__get__(value)
    for owner in reversed(type(value).__mro__):
        slots = vars(owner).items() if "__slots__" in vars(owner) else ()
        for name, slot in slots:
            if type(slot) is types.MemberDescriptorType:
                try:
                    members[name] = slot.__get__(value)
                except AttributeError:
                    continue  # It has not been set yet.
    stored = _inherited(value, "__dict__")
    if type(stored) in (types.GetSetDescriptorType, types.MemberDescriptorType):
        members.update(stored.__get__(value))
    return [
        (name, member)
        for name, member in members.items()
        if type(name) is str and not name.startswith("__")
    ]


def _container(value: Any) -> Any:
    """A named tuple is shown by its members."""
    return None if _is(value, tuple) and _inherited(value, "_fields") else _base(value, _BRACKETS)


def _items(value: Any, base: Any) -> Iterator[tuple[Any, Any]]:
    return iter(base.items(value)) if _is(value, dict) else enumerate(base.__iter__(value))


def _children(value: Any, start: int) -> Iterator[tuple[str, Any, str | None]]:
    """Elements, then members: each one's name, value, and step from its parent's expression."""
    base = _container(value)
    if base:
        is_indexed = _is_indexed_plainly(value)
        for key, child in itertools.islice(_items(value, base), start, None):
            name = f"[{_summary(key, _SUMMARY_LENGTH)}]"
            # pdb would act on `;;` and `$`.
            is_typable = type(key) in (int, str) and not re.search(r"\\|;;|\$", name)
            yield name, child, name if is_indexed and is_typable and name == f"[{key!r}]" else None
        start = max(0, start - base.__len__(value))
    for name, child in _members(value)[start:]:
        yield name, child, f".{name}" if _leads_to(value, name, child) else None


def _leads_to(value: Any, name: str, child: Any) -> bool:
    try:
        return _is_name(name) and _member(value, name) is child
    except (RunsCode, AttributeError):
        return False


def _is_name(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)


def _row(name: str, value: Any, expression: str | None, length: int = _SUMMARY_LENGTH) -> str:
    try:
        summary, kind = _summary(value, length), _kind(value)
    except Exception as error:
        summary, kind = f"<{type(error).__name__}>", "other"
    if len(summary) > length:
        summary, kind = f"{summary[:length]}...", f"{kind}, cut"
    cells = (name, type(value).__name__, summary, kind, expression)
    return "\t".join(
        re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", cell) for cell in cells if cell is not None
    )


def _kind(value: Any) -> str:
    base = _container(value)
    if base:
        return f"container of {base.__len__(value) + len(_members(value))}"
    if _is(value, enum.Enum):
        return "enum"
    if _is(value, _TEXTS):
        return "string"
    if _base(value, _SCALARS):
        return _SCALARS[_base(value, _SCALARS)]
    if _is(value, (*_FUNCTIONS, types.MethodType)):
        return "function"
    count = 0 if _has_plain_repr(value) else len(_members(value))
    return f"struct of {count}" if count else "other"


def _has_plain_repr(value: Any) -> bool:
    kind = type(value)
    return _is(value, _PLAIN_TYPES) or str(kind.__module__).split(".")[0] in _PLAIN_MODULES


def _summary(value: Any, length: int, depth: int = _SUMMARY_DEPTH) -> str:
    """Stops soon after `length` characters."""
    name = type(value).__name__
    if _is(value, enum.Enum):
        return f"{name}.{dict(_members(value)).get('_name_')}"
    base = _base(value, _TEXTS)
    if base:
        return repr(base.__getitem__(value, slice(max(length, 1))))
    base = _base(value, _SCALARS)
    if base:
        return base.__repr__(value)
    if _is(value, type):
        return type.__repr__(value)
    if _is(value, types.ModuleType):
        return f"<module {vars(value).get('__name__')!r}>"
    if _has_plain_repr(value):
        return repr(value)
    base = _container(value)
    if not base:
        labelled = [(f"{label}=", member) for label, member in _members(value)]
        return f"{name}({_listed(iter(labelled), length, depth)})" if labelled else f"<{name}>"
    inner = _listed(
        (
            (f"{_summary(key, length, depth - 1)}: " if _is(value, dict) else "", child)
            for key, child in _items(value, base)
        ),
        length,
        depth,
    )
    if base is tuple and tuple.__len__(value) == 1:
        inner += ","
    shown = _BRACKETS[base][0] + inner + _BRACKETS[base][1]
    is_literal = type(value) in (dict, list, tuple) or (type(value) is set and inner)
    return shown if is_literal else f"{name}({shown if inner else ''})"


def _listed(labelled: Iterator[tuple[str, Any]], length: int, depth: int) -> str:
    parts: list[str] = []
    for label, child in labelled if depth > 0 else ():
        if length < 0:
            return ", ".join([*parts, "..."])
        parts.append(label + _summary(child, length, depth - 1))
        length -= len(parts[-1]) + 2
    return ", ".join(parts) if depth > 0 else "..."
