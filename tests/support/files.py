"""Small files of each kind, made on the spot."""

import io
import struct
import zlib

from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject


def png(side=4, filler=b""):
    def chunk(kind, data):
        checksum = struct.pack(">I", zlib.crc32(kind + data))
        return struct.pack(">I", len(data)) + kind + data + checksum

    header = struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
    pixels = zlib.compress((b"\0" + b"\x80" * side) * side)
    chunks = [(b"IHDR", header), (b"tEXt", b"a\0" + filler), (b"IDAT", pixels), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*each) for each in chunks)


def pdf(*pages, password=None, pictures=()):
    """A page whose text is empty stands for a scan. `pictures` has the pages that have one."""

    def names(**entries):
        return DictionaryObject(
            {
                NameObject(f"/{key}"): NameObject(value) if isinstance(value, str) else value
                for key, value in entries.items()
            }
        )

    writer = PdfWriter()
    for number, text in enumerate(pages, start=1):
        page, stream = writer.add_blank_page(300, 100), ContentStream(None, None)
        font = names(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica")
        page[NameObject("/Resources")] = names(Font=names(F1=font))
        if number in pictures:
            page["/Resources"].update(names(XObject=names(Im1=names(Subtype="/Image"))))
        stream.set_data(f"BT /F1 12 Tf 10 50 Td ({text}) Tj ET".encode())
        page.replace_contents(stream)
    if password:
        writer.encrypt(password)
    writer.write(written := io.BytesIO())
    return written.getvalue()


def long_log(lines=5000, middle="ERROR disk full on db-7"):
    rows = [f"12:00:{number % 60:02} INFO request {number} served" for number in range(lines)]
    rows[0], rows[lines // 2], rows[-1] = "starting up", middle, "shutting down"
    return "\n".join(rows).encode()
