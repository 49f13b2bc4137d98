"""What a model expects at a place in the data, read from its annotations."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import is_dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import AliasChoices, BaseModel, SecretBytes, SecretStr

from checkback.settings.files.text import KeyPath


def follow(model: type[BaseModel], location: KeyPath) -> tuple[KeyPath, list[str]]:
    """The keys in pydantic's location, without its union labels, and the names beside the last."""
    shapes: list[Any] = [model]
    keys: list[str | int] = []
    names: list[str] = []
    labelled = False
    for part in location:
        if len(shapes) > 1 and not labelled and isinstance(part, str):
            shapes, labelled = [s for s in shapes if _has_label(s, part)] or shapes, True
        elif part != "[key]":
            keys.append(part)
            names = [name for shape in shapes for name in _fields(shape)]
            shapes, labelled = [child for s in shapes for child in _children(s, part)], False
    return tuple(keys), names


def secrets_in(shape: Any, value: object) -> Iterator[str]:
    """What `value` has in the places that `shape` declares secret."""
    if shape in (SecretStr, SecretBytes):
        yield str(value)
    elif isinstance(value, Mapping | list):
        for key, item in value.items() if isinstance(value, Mapping) else enumerate(value):
            for child in _children(shape, key):
                yield from secrets_in(child, item)


def _options(annotation: Any) -> list[Any]:
    origin = get_origin(annotation)
    if origin is Annotated:
        return _options(get_args(annotation)[0])
    if origin in (Union, UnionType):
        return [option for member in get_args(annotation) for option in _options(member)]
    return [] if annotation is NoneType else [annotation]


def _fields(shape: Any) -> dict[str, Any]:
    if is_dataclass(shape):
        with suppress(NameError):
            return get_type_hints(shape)
    fields: dict[str, Any] = {}
    for name, field in getattr(shape, "model_fields", {}).items():
        alias = field.validation_alias
        spellings = alias.choices if isinstance(alias, AliasChoices) else [alias or name]
        config = shape.model_config
        if config.get("populate_by_name") or config.get("validate_by_name"):
            spellings = [name, *spellings]
        fields |= {key: field.annotation for key in spellings if isinstance(key, str)}
    return fields


def _children(shape: Any, key: str | int) -> list[Any]:
    if fields := _fields(shape):
        return _options(fields.get(str(key), NoneType))
    arguments = [argument for argument in get_args(shape) if argument is not ...]
    if not arguments or get_origin(shape) is Literal:
        return []
    in_order = get_origin(shape) is tuple and isinstance(key, int) and key < len(arguments)
    return _options(arguments[int(key) if in_order else -1])


def _has_label(shape: Any, label: str) -> bool:
    """pydantic labels a union's member by its type's name or by its discriminator's value."""
    tags = [tag for field in _fields(shape).values() for tag in get_args(field)]
    return label in tags or getattr(shape, "__name__", "") == label.partition("[")[0]
