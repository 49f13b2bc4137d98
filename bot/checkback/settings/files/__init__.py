"""Loading TOML and YAML as people save them, with errors that give the place and the fix."""

from checkback.settings.files.text import MAX_BYTES, MAX_DEPTH, FileError
from checkback.settings.files.toml_file import read_toml
from checkback.settings.files.validation import explain, validate
from checkback.settings.files.yaml_file import read_yaml

__all__ = ["MAX_BYTES", "MAX_DEPTH", "FileError", "explain", "read_toml", "read_yaml", "validate"]
