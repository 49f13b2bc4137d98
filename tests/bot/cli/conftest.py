import asyncio
import os
from unittest import mock

import pytest
from typer.testing import CliRunner

from checkback.cli import app


@pytest.fixture
def checkback(tmp_path, monkeypatch):
    """Runs a command in this process, in an empty folder. Keywords are environment variables."""
    monkeypatch.chdir(tmp_path)

    async def run(*arguments, **environment):
        with mock.patch.dict(os.environ, environment):
            return await asyncio.to_thread(CliRunner().invoke, app, list(map(str, arguments)))

    return run
