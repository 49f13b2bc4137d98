"""The building blocks of settings, for channels and for the bot."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, SecretStr


def _http_url(url: str) -> str:
    if not url.startswith(("http://", "https://")):
        raise ValueError("must start with http:// or https://")
    return url


HttpUrl = Annotated[str, AfterValidator(_http_url)]


class Section(BaseModel):
    """A table of the settings file. An unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def reveal(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None
