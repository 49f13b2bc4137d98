"""The kinds of value in a scenario."""

import json
import unicodedata
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Annotated, Any, Self
from zoneinfo import ZoneInfo

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationInfo,
    model_validator,
)

from checkback.simulation.moments import read_duration, read_moment


class Part(BaseModel):
    """A part of a scenario. An unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    def require_one_of(self, *names: str) -> None:
        if sum(getattr(self, name) is not None for name in names) != 1:
            raise ValueError(f"Give exactly one of: {', '.join(names)}")


def _moment(value: object, info: ValidationInfo) -> datetime:
    """The scenario leaves its start and zone in the context. If those are wrong, it has said so."""
    known = info.context or {}
    zone = known.get("zone", ZoneInfo("UTC"))
    return read_moment(str(value), known.get("start", datetime(1970, 1, 1, tzinfo=zone)), zone)


def _scalar(value: object) -> object:
    return json.dumps(value) if isinstance(value, bool | int | float) else value


def _fact(value: object) -> object:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else value


def _listed(value: object) -> object:
    return value if isinstance(value, list) else [value]


Moment = Annotated[datetime, BeforeValidator(_moment)]
Duration = Annotated[timedelta, BeforeValidator(lambda value: read_duration(str(value)))]
AnyText = Annotated[str, BeforeValidator(_scalar)]
Text = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1), BeforeValidator(_scalar)
]
Facts = dict[str, Annotated[AnyText | None, BeforeValidator(_fact)]]
Words = Annotated[list[Text], BeforeValidator(_listed)]
Label = Annotated[str, StringConstraints(pattern=r"^[\w.-]{1,64}$"), BeforeValidator(_scalar)]
ToolName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,63}$")]


def says(text: str, words: Sequence[str]) -> bool:
    """Whether it has all of the words, in any letter case. `a|b` means either."""
    text = folded(text)
    options = ([folded(one) for one in word.split("|") if one.strip()] for word in words)
    return all(any(one in text for one in either) for either in options)


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


class Count(Part):
    """How many times: an exact number, or a range."""

    at_least: int = Field(0, ge=0)
    at_most: int | None = Field(None, ge=0)

    @model_validator(mode="before")
    @classmethod
    def _exactly(cls, value: Any) -> Any:
        if isinstance(value, dict | Count):
            return value
        if not str(value).strip().isdecimal():
            raise ValueError("Should be a whole number, or at_least and at_most")
        return {"at_least": value, "at_most": value}

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.at_most is not None and self.at_most < self.at_least:
            raise ValueError("at_most is below at_least. Swap them")
        return self

    def allows(self, number: int) -> bool:
        return self.at_least <= number and (self.at_most is None or number <= self.at_most)

    def __str__(self) -> str:
        if self.at_most is None:
            return f"at least {self.at_least}"
        if self.at_least == self.at_most:
            return str(self.at_most)
        return f"{self.at_least} to {self.at_most}" if self.at_least else f"at most {self.at_most}"
