import re
import stat

import pytest

from checkback import Settings, SettingsError
from checkback.settings import reveal


def secrets_of(settings):
    return [reveal(settings.admin_token), reveal(settings.notify_token), reveal(settings.secret)]


async def test_secrets_are_fresh_private_never_printed_and_found_beside_the_config(
    checkback, tmp_path
):
    printed = (await checkback("init")).output
    await checkback("init", "--config", "other/bot.toml")

    secrets = secrets_of(Settings.load()) + secrets_of(Settings.load("other/bot.toml"))
    assert len(set(secrets)) == 6 and all(len(secret) >= 43 for secret in secrets)
    assert stat.S_IMODE((tmp_path / ".env").stat().st_mode) == 0o600
    public = printed + (tmp_path / "checkback.toml").read_text()
    assert not any(secret in public for secret in secrets)


async def test_a_second_run_changes_nothing(checkback, tmp_path):
    await checkback("init")
    (tmp_path / "checkback.toml").write_text("port = 9000")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert (await checkback("init")).exit_code == 0
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


async def test_an_existing_env_file_keeps_its_lines_and_gains_what_it_lacks(checkback, tmp_path):
    mine = "CHECKBACK_ADMIN_TOKEN=mine\nCHECKBACK_SECRET=\nOTHER=no newline"
    (tmp_path / ".env").write_text(mine)
    await checkback("init")

    admin, notify, secret = secrets_of(Settings.load())
    assert admin == "mine" and notify and secret
    assert (tmp_path / ".env").read_text().startswith(mine + "\n")
    assert stat.S_IMODE((tmp_path / ".env").stat().st_mode) == 0o600


async def test_every_commented_setting_is_valid_once_uncommented(checkback, tmp_path):
    await checkback("init")
    config = tmp_path / "checkback.toml"
    config.write_text(re.sub(r"(?m)^#(?=\S)", "", config.read_text()))
    settings = Settings.load()
    assert settings.timezone == "Europe/Berlin"
    assert settings.routes[0].agent == settings.agents[0].id


async def test_a_folder_in_the_way_is_a_clear_error(checkback, tmp_path):
    (tmp_path / ".env").mkdir()
    assert "cannot write .env" in str((await checkback("init")).exception)
    assert Settings.load().admin_token is None


def test_the_env_file_is_over_the_config_and_under_the_environment(tmp_path, monkeypatch):
    config = tmp_path / "checkback.toml"
    config.write_text('timezone = "Asia/Tokyo"\nmodel = "from-config"')
    lines = '\ufeffexport CHECKBACK_TIMEZONE="Europe/Paris"\r\nCHECKBACK_MODEL=from-file\r\n'
    (tmp_path / ".env").write_text(lines + "CHECKBACK_SECRET=a${HOME}#b  # comment")
    monkeypatch.setenv("CHECKBACK_MODEL", "from-environment")

    settings = Settings.load(config)
    assert (settings.timezone, settings.model) == ("Europe/Paris", "from-environment")
    assert reveal(settings.secret) == "a${HOME}#b"


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ('A=1\n\nCHECKBACK_SECRET="hunter2', r"\.env, line 3"),
        ('CHECKBACK_SECRET=old\nCHECKBACK_SECRET="hunter2', r"\.env, line 2"),
        ("> CHECKBACK_SECRET=hunter2", r"\.env, line 1"),
        ("CHECKBACK_TIMEZONE=Mars/Olympus", r"\.env: CHECKBACK_TIMEZONE"),
    ],
)
def test_a_bad_line_is_named_by_its_place(tmp_path, monkeypatch, text, place):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text(text)
    with pytest.raises(SettingsError, match=place) as raised:
        Settings.load()
    assert "hunter2" not in str(raised.value)
