import pytest

from checkback.fetch.visible_text import SEAM, decode, with_seams


def visible_text(page):
    return with_seams(page).replace(SEAM, "")


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("<h1>Deploy</h1><p>suc<b>ceeded</b>\n at&nbsp;9 &amp; up", "Deploy\nsucceeded at 9 & up"),
        ("<SCRIPT>a = '<p>failed'</SCRIPT><style>p{}</style><!-- <p>failed -->ok", "ok"),
        ("<div hidden><div>a</div>failed</div><template>failed</template>ok", "ok"),
        ('<p style="display: none">failed</p><p class="not hidden" title="a>b">ok', "ok"),
        ("<ul><li hidden>failed<li>ok</ul><input hidden>too", "ok\ntoo"),
        ("<tr><td>api<td>up</tr><tr><td>db<td>down", "api up\ndb down"),
        ("<pre>a\nb</pre>1 < 2", "a\nb\n1 < 2"),
        ("<![odd]>ok&#" + "9" * 5000, "ok"),
    ],
    ids=range(8),
)
def test_only_what_a_person_sees_is_kept(page, text):
    assert visible_text(page) == text


@pytest.mark.parametrize("piece", ["<a ", "<!--", "<div>", "</b>", '<a b="', "<script ", "<a = "])
def test_a_page_of_broken_markup_has_no_text(piece):
    assert visible_text(piece * 50_000) == ""


@pytest.mark.parametrize(
    ("raw", "charset"),
    [
        ("é€".encode(), None),
        ("é€".encode(), "nonsense"),
        ("é€".encode(), "punycode"),
        ("é€".encode(), "US-ASCII"),
        ("é€".encode("utf-8-sig"), "latin-1"),
        ("é€".encode("utf-16"), None),
        ("é€".encode("cp1252"), "ISO-8859-1"),
        ('<meta charset="iso-8859-15">é€'.encode("iso-8859-15"), None),
    ],
)
def test_pages_are_decoded_as_browsers_do(raw, charset):
    assert visible_text(decode(raw, charset)) == "é€"
