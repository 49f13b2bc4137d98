import pytest

from checkback import Bot, Settings, SettingsError
from checkback.startup.assembly import collect_channels
from checkback.testing import MemoryChannel, Testbed


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "checkback.toml").write_text(text)
        return Settings.load(tmp_path / "checkback.toml")

    return load


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('timezon = "UTC"', ["timezon", "timezone"]),
        ('timezone = "Berlin"', ["timezone", "Europe/Berlin"]),
        ("port = 'high'", ["port"]),
        ("[[agents]\nid = 1", ["line 1"]),
        ('[[agents]]\nid = "a"\ntools = ["fetch"]', ["tools", "fetch_url"]),
        ('[[agents]]\nid = "a"\ntools = ["schedule_follow_up"]', ["policy grants"]),
        ('[[agents]]\nid = "a"\npeople_only_tools = ["fetch"]', ["people_only_tools", "fetch_url"]),
        ('[[agents]]\nid = "a"\n[[agents]]\nid = "a"', ["two agents"]),
        ('[[routes]]\ndestination = "web"\nagent = "general"', ["routes[0].agent", "generalist"]),
        ('model = "claude"', ["model", "anthropic:claude"]),
        ('model = "nobody:claude"', ["model", "nobody"]),
        ('model = "anthropic:claude-sonnet-5-5"', ["set ANTHROPIC_API_KEY", ".env"]),
        ('model_base_url = "http://127.0.0.1:1"', ["CHECKBACK_MODEL"]),
    ],
)
async def test_bad_settings_name_the_file_the_key_and_the_fix(load, text, words):
    with pytest.raises(SettingsError) as error:
        async with Testbed(Bot(settings=load(text))):
            pass
    assert all(word in str(error.value) for word in ["checkback.toml", *words]), error.value


def test_the_environment_wins_over_the_file_and_is_named_when_wrong(load, monkeypatch):
    monkeypatch.setenv("CHECKBACK_TIMEZONE", "Asia/Tokyo")
    assert load('timezone = "Europe/Berlin"').timezone == "Asia/Tokyo"
    monkeypatch.setenv("CHECKBACK_TIMEZONE", "Tokio")
    with pytest.raises(SettingsError, match="CHECKBACK_TIMEZONE"):
        load("")


async def test_routes_pick_the_agent(load, model):
    settings = load(f"""
        model = "scripted"
        model_base_url = "{model.url}"
        [[agents]]
        id = "ops"
        instructions = "You run deploys."
        model = "bigger"
        [[routes]]
        destination = "ch*"
        agent = "ops"
    """)
    bot = Bot(settings=settings, channels=[MemoryChannel("chat")])
    async with Testbed(bot, keep_channels=True) as bed:
        await bed.say("Hello", thread="chat:1")
        await bed.say("Hello")
    seen = [(r["model"], "You run deploys." in r.prompt) for r in model.requests]
    assert seen == [("bigger", True), ("scripted", False)]


async def test_a_provider_key_picks_no_model_and_reaches_no_other_server(load, model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-key")
    async with Testbed(Bot(settings=load(""))) as bed:
        assert "rule-based" in (await bed.say("Hello"))[0].text
    own_server = load(f'model = "scripted"\nmodel_base_url = "{model.url}"')
    async with Testbed(Bot(settings=own_server)) as bed:
        await bed.say("Hello")
    assert "made-up-key" not in model.requests[0].headers["Authorization"]


def test_dev_starts_a_platform_only_on_loopback_or_when_live(load):
    real = load('[slack]\nbot_token = "xoxb-1"\nsigning_secret = "s"')
    fake = load(
        '[slack]\nbot_token = "xoxb-1"\nsigning_secret = "s"\napi_url = "http://127.0.0.1:1"'
    )
    assert list(collect_channels([], real, live=False)) == ["web"]
    assert list(collect_channels([], real, live=True)) == ["web", "slack"]
    assert list(collect_channels([], fake, live=False)) == ["web", "slack"]
