"""Importable names. They are looked up one by one, since an old path is in no folder's listing."""

import ast
import inspect
import pkgutil
from contextlib import suppress
from enum import Enum
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path

from tests.releases.interface.comparing import losses, signature

PACKAGES = ("blockfall", "site_config")
_MISSING = object()


def read_names():
    return {
        module.__name__: _describe_all(module, _own_names(module)) for module in _project_modules()
    }


def lost_names(pinned):
    for path, names in pinned.items():
        if (module := _resolve(path)) is _MISSING:
            yield f"{path} cannot be imported"
        else:
            today = _describe_all(module, [name for name in names if "." not in name])
            # A value may become anything that can be read, a property included.
            today |= {name: "value" for name in today if names.get(name) == "value"}
            yield from losses(names, today, path)


def read_reexports():
    """The project's names that each module imports, and where from."""
    found = {
        module.__name__: {
            name: origin
            for name, origin in _imports(module).items()
            if _is_ours(origin) and not name.startswith("_") and hasattr(module, name)
        }
        for module in _project_modules()
    }
    return {path: origins for path, origins in found.items() if origins}


def lost_reexports(pinned):
    """All but the modules that a module imported, whose own paths `lost_names` holds."""
    for path, origins in pinned.items():
        for name, origin in origins.items():
            today, original = _resolve(f"{path}.{name}"), _resolve(origin)
            if inspect.ismodule(original):
                continue
            if today is _MISSING:
                yield f"{path} > {name} is gone (it was {origin})"
            elif today != original:
                yield f"{path} > {name} is not {origin}"


def _resolve(path):
    """What `from a.b import c` gives for `a.b.c`."""
    parent, _, name = path.rpartition(".")
    with suppress(ImportError, AttributeError, ValueError):
        return getattr(import_module(parent), name)
    with suppress(ImportError):
        return import_module(path)
    return _MISSING


def _is_ours(path):
    return path.partition(".")[0] in PACKAGES


def _project_modules():
    for package in map(import_module, PACKAGES):
        yield package
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if ".migrations" not in found.name:
                yield import_module(found.name)


def _imports(module):
    tree = ast.parse(Path(module.__file__).read_bytes())
    origins = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), module.__package__)
            origins |= {each.asname or each.name: f"{source}.{each.name}" for each in node.names}
    return origins


def _own_names(module):
    imported = _imports(module)
    return [
        name
        for name, value in vars(module).items()
        if not name.startswith("_") and name not in imported and not inspect.ismodule(value)
    ]


def _describe_all(owner, names, prefix=""):
    described = {}
    for name in sorted(names):
        value = _member(owner, name)
        if value is _MISSING:
            continue
        described[prefix + name] = _describe(owner, name, value)
        is_nested = inspect.isclass(value) and value.__qualname__.endswith(prefix + name)
        if inspect.isclass(value) and (is_nested or not prefix):
            described |= _describe_all(value, _member_names(value), f"{prefix}{name}.")
    return described


def _our_bases(cls):
    return [base for base in cls.__mro__ if _is_ours(base.__module__)]


def _fields(cls):
    """Those that only an instance has."""
    annotated = [name for base in _our_bases(cls) for name in inspect.get_annotations(base)]
    return {*annotated, *getattr(cls, "declared_fields", ())}


def _member_names(cls):
    names = {name for base in _our_bases(cls) for name in vars(base)} | _fields(cls)
    if issubclass(cls, Enum):
        names |= set(cls.__members__)
    return [name for name in names if not name.startswith("_")]


def _member(owner, name):
    try:
        return getattr(owner, name)
    except AttributeError:
        is_field = inspect.isclass(owner) and name in _member_names(owner)
        return None if is_field else _MISSING


def _describe(owner, name, value):
    if isinstance(value, Enum) and type(value) is owner:
        return f"member {value.value!r}"
    if inspect.isclass(value):
        return "class" + (signature(value) if _has_our_constructor(value) else "()")
    if callable(value) and inspect.isroutine(function := inspect.unwrap(value)):
        if _is_ours(getattr(function, "__module__", None) or ""):
            return ("async def" if inspect.iscoroutinefunction(value) else "def") + signature(value)
        return "value"
    # Words such as salts, topics and prefixes are relied on; numbers and sentences get tuned.
    is_word = type(value) is str and value and not any(map(str.isspace, value))
    if is_word and name.isupper() and owner.__name__ != "site_config.settings":
        return f"text {value}"
    return "value"


def _has_our_constructor(cls):
    if issubclass(cls, Enum) or getattr(cls, "_is_protocol", False):
        return False
    makers = {"__init__", "__new__", "__struct_fields__"}
    return any(makers & vars(base).keys() for base in _our_bases(cls))
