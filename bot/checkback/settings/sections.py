"""The building blocks of the settings and the policy."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from checkback.times import zone_name


def _destination(text: str) -> str:
    if not re.fullmatch(r"\*|[a-z][a-z0-9_-]*\*?(:\S{1,200})?", text):
        raise ValueError(f"{text[:60]!r} is not like web, slack:dm, slack:C0123 or linear:ENG")
    return text


def _http_url(url: str) -> str:
    if not url.startswith(("http://", "https://")):
        raise ValueError("must start with http:// or https://")
    return url


Destinations = list[Annotated[str, AfterValidator(_destination)]]
HttpUrl = Annotated[str, AfterValidator(_http_url)]
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$", max_length=64)]
Seconds = Annotated[float, Field(gt=0, le=86_400)]
Zone = Annotated[str, AfterValidator(zone_name)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)
