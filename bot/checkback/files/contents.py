"""From a file's bytes to what a model can take: text, a picture or a scan.

It goes by the bytes, since a name or a declared type may be wrong or absent.
"""

import io
import logging
import re
import time
from dataclasses import dataclass
from typing import Any

from checkback.fetch.visible_text import decode
from checkback_scheduler import storable

PDF = "application/pdf"
MAX_PICTURE_BYTES = 5_000_000
MAX_SCANNED_PAGES = 10
MAX_PDF_PAGES = 300
PDF_SECONDS = 15
WRONG_TYPE = "I read only text, PDFs and PNG, JPEG, GIF or WebP images"

_PICTURES = {
    "image/png": rb"\x89PNG\r\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
}
_NEVER_READABLE = re.compile(r"video/(?!mp2t)|audio/|font/|.*(zip|x-tar|officedocument)")
_CONTROL = re.compile("\0+|[\x01-\x06\x0e-\x1a\x1c-\x1f]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_SAMPLE_CHARS = 8000
_STAMP_CHARS = 80  # a scanner adds its name or a page number as text
_MOST_PAGES_NAMED = 10

# Its warnings about a damaged file quote that file.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)


@dataclass(frozen=True)
class Contents:
    """Either `text`, or `media` with its type."""

    text: str = ""
    media: bytes = b""
    media_type: str = ""
    left_out: str = ""
    """What the text lacks, in words that follow the file's name."""


def is_never_readable(media_type: str) -> bool:
    """Spares a download that could be of no use."""
    return bool(_NEVER_READABLE.match(media_type))


def read(raw: bytes) -> Contents:
    """Raises LookupError, with words that follow the file's name. It can take seconds."""
    for media_type, signature in _PICTURES.items():
        if re.match(signature, raw, re.DOTALL):
            if len(raw) > MAX_PICTURE_BYTES:
                raise LookupError(f"an image can be {MAX_PICTURE_BYTES // 1_000_000} MB at most")
            return Contents(media=raw, media_type=media_type)
    if raw[:1024].lstrip().startswith(b"%PDF-"):
        return _read_pdf(raw)
    text = decode(raw, None)
    sample = text[:_SAMPLE_CHARS]
    if len(_CONTROL.findall(sample)) > len(sample) / 50 or (text and not text.strip("\0")):
        raise LookupError(WRONG_TYPE)
    text = text.replace("\0", "").replace("\r\n", "\n")
    return Contents(storable(_COLOUR_CODE.sub("", text)))


def _read_pdf(raw: bytes) -> Contents:
    """As text, which every model reads. Only a scan is sent as it is."""
    import pypdf  # slow to load, and most turns have no PDF

    deadline = time.monotonic() + PDF_SECONDS
    texts: dict[int, str] = {}
    scanned: list[int] = []
    try:
        pages = pypdf.PdfReader(io.BytesIO(raw)).pages
        count = len(pages)
        for number, page in enumerate(pages[:MAX_PDF_PAGES], start=1):
            texts[number] = page.extract_text().strip()
            if len(texts[number]) < _STAMP_CHARS and _has_a_picture(page):
                scanned.append(number)
            if time.monotonic() > deadline:
                break
    except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError):
        raise LookupError("the PDF is encrypted") from None
    except Exception:  # a damaged file can fail anywhere in the library
        raise LookupError("the PDF is damaged") from None
    is_a_scan = all(number in scanned or not text for number, text in texts.items())
    if is_a_scan and count <= MAX_SCANNED_PAGES:
        return Contents(media=raw, media_type=PDF)
    if not any(texts.values()):
        raise LookupError(f"a PDF with no text can have {MAX_SCANNED_PAGES} pages at most")
    text = "\n".join(
        f"(page {number})\n{text or '(no text: a picture, or blank)'}"
        for number, text in texts.items()
    )
    return Contents(storable(text), left_out=_left_out(len(texts), count, scanned))


def _has_a_picture(page: Any) -> bool:
    """Without decoding it, as `page.images` may."""
    try:
        drawn = page["/Resources"]["/XObject"]
        return any(drawn[name]["/Subtype"] == "/Image" for name in drawn)
    except (KeyError, TypeError):
        return False


def _left_out(read: int, count: int, scanned: list[int]) -> str:
    notes = [f"only the first {read} of its {count} pages were read"] if read < count else []
    if len(scanned) > _MOST_PAGES_NAMED:
        notes.append(f"I could not read the pictures on {len(scanned)} of its pages")
    elif scanned:
        pages = "page" if len(scanned) == 1 else "pages"
        notes.append(f"I could not read the pictures on {pages} {', '.join(map(str, scanned))}")
    return "; ".join(notes)
