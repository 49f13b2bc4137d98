from html.parser import HTMLParser

import pytest

from checkback.http.markup import to_html


def elements(html):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def links(text):
    return [attributes.get("href") for tag, attributes in elements(to_html(text)) if tag == "a"]


def test_markdown_is_formatted():
    html = to_html("**a** `b` ~~c~~\n\n- d\n\n| e |\n|--:|\n| f |\n\n```js\ng\n```")
    assert {"strong", "code", "s", "li", "td", "pre"} <= {tag for tag, _ in elements(html)}
    assert not any(attributes for _, attributes in elements(html))


def test_html_stays_text():
    assert to_html("<img src=x onerror=alert(1)>") == "<p>&lt;img src=x onerror=alert(1)&gt;</p>\n"


@pytest.mark.parametrize(
    "url",
    [
        "javascript:alert(1)",
        "JaVa&#115;cript:a",
        "data:image/png;base64,AA",
        "/sign-out",
        "//x.example",
    ],
)
def test_only_web_and_mail_links_work(url):
    assert not any(links(f"[a]({url}) ![b]({url}) <{url}>"))


def test_an_image_becomes_a_link():
    text = "![chart](https://a.example/c.png) [![badge](https://a.example/b)](https://b.example)"
    assert links(text) == ["https://a.example/c.png", "https://b.example"]
    assert "<img" not in to_html(text)


def test_bare_urls_are_linked_without_their_punctuation():
    text = "See https://a.example/x?y=1&z=2. (Or http://b.example), not `http://c.example`"
    assert links(text) == ["https://a.example/x?y=1&z=2", "http://b.example"]
