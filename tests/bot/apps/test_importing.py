"""The command line and scenarios find a bot by the same names."""

import sys

import pytest

from checkback.apps.importing import NoSuchBot, import_bot


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "shop").mkdir()
    for name in ("shop_bot.py", "shop/main.py"):
        (tmp_path / name).write_text(f"from checkback import *\nbot = Bot([Agent('{name}')])")
    yield tmp_path
    for name in ("shop_bot", "shop", "shop.main"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize("afresh", [False, True])
@pytest.mark.parametrize(
    ("target", "file"),
    [
        ("shop_bot", "shop_bot.py"),
        ("shop_bot.py:bot", "shop_bot.py"),
        ("./shop_bot.py", "shop_bot.py"),
        ("shop.main:bot", "shop/main.py"),
        ("shop/main.py:bot", "shop/main.py"),
    ],
)
def test_a_module_and_a_file_both_work(folder, afresh, target, file):
    assert import_bot(target, folder, afresh=afresh).agents[0].id == file


@pytest.mark.parametrize("afresh", [False, True])
@pytest.mark.parametrize(
    ("target", "words"), [("shoppe:bot", "write app:bot"), ("shop_bot:Agent", "no Bot named")]
)
def test_a_wrong_name_is_told(folder, afresh, target, words):
    with pytest.raises(NoSuchBot, match=words):
        import_bot(target, folder, afresh=afresh)
