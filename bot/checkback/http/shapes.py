"""What the API's bodies and queries have in common."""

from typing import Annotated, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field

_LONGEST_ID = 300

Item = TypeVar("Item")
Minutes = Annotated[float, Field(strict=True)]
Id = Annotated[str, Field(min_length=1, max_length=_LONGEST_ID)]


def names_a_person(id: str) -> bool:
    """By its form alone: `<channel>:<id>`."""
    return ":" in id and len(id) <= _LONGEST_ID


class Shape(BaseModel):
    """A body or a query. An unknown key is an error."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Page(Shape, Generic[Item]):
    """One page of a list."""

    items: list[Item]
    next: str | None = Field(description="Pass it as `cursor` for the next page.")


class NumberedPaging(Shape):
    """Where a page starts, and how long it is."""

    cursor: int = Field(0, ge=0, le=2**62)
    limit: int = Field(200, ge=1, le=1000)


class Problem(Shape):
    """What went wrong: a code for programs, and a message for people."""

    code: str
    message: str


class Failure(Shape):
    """The body of every error."""

    error: Problem
