"""Files in Linear. An upload is a link or an image in a comment's or a description's Markdown."""

import re
from urllib.parse import unquote

from checkback_channels.files import File
from checkback_channels.markdown import unescape

UPLOADS = "https://uploads.linear.app"
_PATH = r"(?:/[\w%-][\w%.-]{0,200}){1,6}"
_UPLOAD = re.compile(
    rf"(?:\[((?:\\.|[^\[\]\\\n]){{0,300}})\]\(<?)?{re.escape(UPLOADS)}({_PATH})", re.ASCII
)


def files_in(markdown: str) -> list[File]:
    """A file's source is only its path, so that no link can lead the token elsewhere."""
    found: dict[str, File] = {}
    for label, path in _UPLOAD.findall(markdown):
        path = path.rstrip(".")
        name = "" if label.startswith(UPLOADS) else unescape(label)
        if ".." not in unquote(path):
            found.setdefault(path, File(name or unquote(path.rpartition("/")[2]), path))
    return list(found.values())
