from datetime import date, time
from typing import Annotated, Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, Field, SecretStr, ValidationError, field_validator

from checkback.settings.files import (
    MAX_BYTES,
    MAX_DEPTH,
    FileError,
    explain,
    read_toml,
    read_yaml,
    validate,
)


class Agent(BaseModel, extra="forbid"):
    id: str
    instructions: str = ""
    mode: Literal["quiet", "chatty"] = "quiet"


class Post(BaseModel, extra="forbid"):
    kind: Literal["post"]
    text: str = ""


class Silence(BaseModel, extra="forbid"):
    kind: Literal["silence"]
    hours: int = 0


class Settings(BaseModel, extra="forbid"):
    port: int = 0
    enabled: bool = True
    country: str = ""
    quiet_from: time | None = None
    start: date | None = None
    token: SecretStr | None = None
    agents: list[Agent] = []
    by_name: dict[str, str | Agent] = {}
    expect: list[Annotated[Post | Silence, Field(discriminator="kind")]] = []

    @field_validator("token", mode="before")
    @classmethod
    def quotes_what_it_refuses(cls, value):
        if isinstance(value, str):
            raise ValueError(f"{value!r} is no token")
        return value


def read(path):
    return read_toml(path) if path.suffix == ".toml" else read_yaml(path)[0]


@pytest.fixture
def load(tmp_path):
    def load(suffix, content):
        path = tmp_path / f"f.{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read(path)

    return load


@pytest.fixture
def complaint(tmp_path, load):
    def complaint(suffix, content):
        with pytest.raises(FileError) as caught:
            data, path = load(suffix, content), tmp_path / f"f.{suffix}"
            validate(Settings, data, path, read_yaml(path)[1] if suffix == "yml" else None)
        return str(caught.value).replace(f"{tmp_path}/", "")

    return complaint


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_files_load_however_they_were_saved(load, encoding, newline):
    for suffix, text in [("toml", 'a = "Zoë’s 5 €"\nb = 1\n'), ("yml", "a: Zoë’s 5 €\nb: 1\n")]:
        saved = text.replace("\n", newline).encode(encoding)
        assert load(suffix, saved) == {"a": "Zoë’s 5 €", "b": 1}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("a: é", "cp1252"),
        ("a: ÀÉÎ §§§ ¤¤", "cp1252"),
        ("a: ─────── ✅ °C", "utf-8"),
        ("a: 日本語のコメント", "utf-8"),
        ("a: Привет", "utf-16-le"),
        ("a: b", "utf-16-be"),
        ("a: Café pages say <meta charset=windows-1252> here", "utf-8"),
    ],
)
def test_a_short_file_is_not_misread_and_a_guess_is_told(load, caplog, text, encoding):
    assert load("yml", text.encode(encoding)) == {"a": text[3:]}
    assert ("Windows-1252" in caplog.text) == (encoding == "cp1252")


def test_yaml_guesses_no_types_beyond_the_obvious(load):
    texts = ["22:00", "no", "on", "2027-03-02", "007", "0x1F", "1e3", "1_000", "+4930123", "="]
    assert load("yml", f"on: [{', '.join(texts)}]") == {"on": texts}
    assert load("yml", "1: [true, False, 3, -1.5, null, '3', !!str 4]") == {
        "1": [True, False, 3, -1.5, None, "3", "4"]
    }
    assert load("yml", r'a: "\ud83d\ude00"') == {"a": "😀"}


def test_the_field_decides_what_unquoted_text_means(load):
    data = load("yml", "enabled: no\ncountry: no\nquiet_from: 22:00\nstart: 2027-03-02\nport: 010")
    assert validate(Settings, data, "f.yml") == Settings(
        enabled=False, country="no", quiet_from=time(22), start=date(2027, 3, 2), port=10
    )


def test_aliases_and_merges_work(load):
    assert load("yml", "a: &a {x: 1, y: 2}\nb: {y: 3, <<: *a}")["b"] == {"x": 1, "y": 3}


def test_a_key_is_text_even_where_the_same_node_is_a_number(load):
    assert load("yml", "a: &n 1\n*n : x") == {"a": 1, "1": "x"}


def test_a_value_of_the_wrong_shape_gets_the_way_to_write_it(complaint):
    assert "[[two]]" in complaint("toml", '[agents]\nid = "a"')
    assert complaint("toml", "agents = [1]").endswith("valid dictionary. Write its keys under it.")
    assert complaint("toml", "country = 49").endswith("Put it in quotes.")


def test_an_empty_file_has_no_keys(load):
    assert load("toml", "") == load("yml", "# nothing\n") == load("yml", "---\n") == {}


@pytest.mark.parametrize(
    ("suffix", "content", "line", "fix"),
    [
        ("yml", "a:\n\tb: 1", 2, "indent with spaces"),
        ("yml", "a: 1\nb: “hello”", 2, "curly"),
        ("yml", "a: 1\nb: “note: hello”", 2, "curly"),
        ("yml", "a:\n\xa0\xa0b: 1", 2, "non-breaking"),
        ("yml", "a: 1\nb: 2\na: 3", 3, "already set on line 1"),
        ("yml", "a: 1\nb: note: hello", 2, "in quotes"),
        ("yml", 'a: "open\nb: 2\n', 1, "quoted scalar"),
        ("yml", "a: [1, 2\nb: 2\n", 1, "']'"),
        ("yml", "a: @bot hello", 1, "quotes"),
        ("yml", "a: *.example.com", 1, "quotes"),
        ("yml", "a: !!python/name:os.getcwd ''", 1, "tags are not read"),
        ("yml", r'a: "\UFFFFFFFF"', 1, "backslash"),
        ("yml", "a: 1\n---\nb: 2", 2, "another document"),
        ("yml", "a:\xa01\nb: 2", 2, "non-breaking"),
        ("yml", "```yaml\na: 1\n```", 1, "code fence"),
        ("yml", "- a", 1, "name: value"),
        ("yml", "a: &a [*a]", 1, "contain itself"),
        ("yml", "a: 1\nb: \x07", 2, "U+0007"),
        ("toml", "a = 1\nb = “hello”", 2, "curly"),
        ("toml", "a = 1\nb = hello\n", 2, "quotes"),
        ("toml", "a = 1\na = 2\n", 2, "each key once"),
        ("toml", "a: 1", 1, "name = value"),
        ("toml", "a =\xa01", 1, "non-breaking"),
        ("toml", r'a = "C:\Users\me"', 1, "backslash"),
    ],
)
def test_a_mistake_is_told_with_its_line_and_fix(complaint, suffix, content, line, fix):
    message = complaint(suffix, content)
    assert message.startswith(f"f.{suffix}, line {line}: ")
    assert fix in message


def test_size_nesting_and_aliases_are_limited(complaint, load):
    assert "1,000,000 bytes" in complaint("toml", "#" * (MAX_BYTES + 1))
    for suffix, start in [("yml", "a: "), ("toml", "a = ")]:
        assert load(suffix, start + "[" * MAX_DEPTH + "]" * MAX_DEPTH)
        for depth in (MAX_DEPTH + 1, 50_000):
            assert "levels deep" in complaint(suffix, start + "[" * depth + "]" * depth)
    assert "levels deep" in complaint("toml", "a." * 5_000 + "a = 1")
    laughs = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
    assert "aliases" in complaint("yml", "a0: &a0 x\n" + laughs)
    assert "aliases" in complaint("yml", f"a: &a {'x' * 20_000}\nb: [{'*a, ' * 600}]")


@pytest.mark.parametrize("reader", [read_toml, read_yaml])
def test_a_missing_file_or_a_folder_is_named(reader, tmp_path):
    with pytest.raises(FileError, match="absent: There is no such file"):
        reader(tmp_path / "absent")
    with pytest.raises(FileError, match="folder"):
        reader(tmp_path)


PIECES = [*"a1 \n\t:=-.,[]{}\"'\\#&*!|>%?“\x85\u2028", ": ", "<<", "port", "agents", "---", "\\U"]


@settings(max_examples=300)
@given(st.binary() | st.lists(st.sampled_from(PIECES)).map(lambda p: "".join(p).encode()))
def test_any_bytes_load_or_give_a_file_error(tmp_path_factory, content):
    for name in ("any.toml", "any.yml"):
        path = tmp_path_factory.getbasetemp() / name
        path.write_bytes(content)
        try:
            assert isinstance(validate(Settings, read(path), path), Settings)
        except FileError as error:
            assert str(error).startswith(str(path))


def test_an_unknown_key_gets_its_place_and_the_closest_name_at_its_level(complaint):
    toml = '[[agents]]\nid = "a"\ninstructions = """\n[[agents]]\n"""\n[[agents]]\nidd = "b"\n'
    told = "agents[1].idd: Unknown key. Did you mean id?"
    assert complaint("toml", toml).startswith(f"f.toml: {told}\n")
    assert complaint("yml", "agents:\n- id: a\n- idd: b").startswith(f"f.yml, line 3: {told}\n")
    assert complaint("yml", "agents: [{id: a, port: 1}]").endswith("are: id, instructions, mode.")


def test_a_key_inside_a_union_gets_the_closest_name(complaint):
    told = complaint("yml", "by_name:\n  x:\n    id: a\n    mood: b")
    assert "mood: Unknown key. Did you mean mode?" in told
    assert "text: Unknown key." in complaint("yml", "expect:\n- kind: silence\n  text: a")


def test_every_fault_is_told_at_once(complaint):
    assert complaint("toml", 'port = "x"\n[[agents]]\nmode = "quite"').splitlines() == [
        "f.toml: port: Input should be a valid integer, unable to parse string as an integer.",
        "f.toml: agents[0].id: Field required.",
        "f.toml: agents[0].mode: Input should be 'quiet' or 'chatty'. Did you mean quiet?",
    ]


@pytest.mark.parametrize("value", ["73519", '"73519"', "[73519]", "*73519", "!73519 a", '"73519'])
def test_secrets_are_never_echoed(complaint, value):
    for key in ("token", "tokn"):
        assert "73519" not in complaint("yml", f"{key}: {value}")
        assert "73519" not in complaint("toml", f"{key} = {value}")


def test_explain_says_the_same_without_a_file():
    with pytest.raises(ValidationError) as caught:
        Settings.model_validate({"enabld": True, "token": "hunter2"})
    assert explain(caught.value, Settings) == (
        "enabld: Unknown key. Did you mean enabled? token: '***' is no token."
    )


def test_a_flood_of_faults_gives_a_short_message(complaint):
    message = complaint("toml", "".join(f"key{n} = 1\n" for n in range(500)))
    assert message.splitlines()[10:] == ["f.toml: There are more."]
