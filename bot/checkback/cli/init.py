"""`checkback init`."""

import os
import secrets
import shlex
from pathlib import Path

import typer

from checkback.cli import init_templates
from checkback.cli.loading import Config
from checkback.settings import DEFAULT_FILE, SettingsError, variables_beside
from checkback.settings.env_file import env_file_beside

SECRETS = ("CHECKBACK_ADMIN_TOKEN", "CHECKBACK_NOTIFY_TOKEN", "CHECKBACK_SECRET")


def init(config: Config = None) -> None:
    """Write a commented checkback.toml, and fresh secrets in .env. Overwrites nothing."""
    path = config or DEFAULT_FILE
    env = env_file_beside(path)
    if path.is_dir() or path.name == env.name:
        raise SettingsError(f"--config names the settings file, as in {DEFAULT_FILE}.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        typer.echo(_write_config(path))
        typer.echo(_write_secrets(env, variables_beside(path)))
    except OSError as error:
        raise SettingsError(f"cannot write {error.filename or env} ({error.strerror}).") from None
    option = f" --config {shlex.quote(str(config))}" if config else ""
    typer.echo(init_templates.NEXT_STEPS.format(env=env, option=option))


def _write_config(path: Path) -> str:
    if _create(path, init_templates.CONFIG, 0o644):
        return f"Wrote {path}."
    return f"Kept {path} as it is."


def _write_secrets(path: Path, present: dict[str, str]) -> str:
    missing = [name for name in SECRETS if name not in present]
    lines = "".join(f"{name}={secrets.token_urlsafe(32)}\n" for name in missing)
    text = init_templates.ENV.format(secrets=lines, channels=init_templates.CHANNELS)
    if _create(path, text, 0o600):
        return f"Wrote fresh secrets to {path}, which only you can read. Do not commit it."
    if not missing:
        return f"Kept {path} as it is."
    with path.open("a", encoding="utf-8") as file:
        if b"\0" in path.read_bytes():
            raise SettingsError(f"{path} is not UTF-8. Save it as UTF-8, and run this again.")
        path.chmod(0o600)
        file.write(f"\n{lines}")
    return f"Added {', '.join(missing)} to {path}, which now only you can read."


def _create(path: Path, text: str, mode: int) -> bool:
    """False if something has that name. The mode holds from the first byte."""
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    except FileExistsError:
        return False
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        file.write(text)
    return True
