import re

from jsonschema import Draft202012Validator

from checkback.http.app import ENDPOINTS


def operations(document):
    return {
        (method.upper(), path): operation
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
    }


async def test_it_lists_the_api_that_is_served_and_no_page(start):
    site = await start(prefix="/bot")
    document = await site.visitor().api("GET", "/openapi.json")
    found = operations(document)
    assert set(found) == {(e.method, e.path) for e in ENDPOINTS if not (e.page or e.dev_only)}
    assert len({operation["operationId"] for operation in found.values()}) == len(found)
    assert document["servers"] == [{"url": "/bot"}]
    references = set(re.findall(r"'\$ref': '([^']*)'", str(document)))
    assert references <= {
        f"#/components/schemas/{name}" for name in document["components"]["schemas"]
    }


async def test_real_requests_and_answers_fit_their_schemas(start):
    site = await start(dev=True)
    document = await site.admin.api("GET", "/openapi.json")
    thread = await site.admin.new_thread()

    def fits(value, described):
        schema = described["content"]["application/json"]["schema"]
        return Draft202012Validator({**schema, "components": document["components"]}).is_valid(
            value
        )

    follow_up = {"thread": thread, "instruction": "Look.", "delay_minutes": 5}
    for method, path, body, status in [
        ("POST", "/api/threads", {"timezone": "Europe/Berlin"}, "201"),
        ("POST", "/api/threads/{id}/messages", {"text": "hello"}, "202"),
        ("POST", "/api/threads/{id}/messages", {"text": 5}, "default"),
        ("GET", "/api/threads/{id}/messages", None, "200"),
        ("POST", "/api/follow-ups", follow_up, "201"),
        ("GET", "/api/follow-ups", None, "200"),
        ("PATCH", "/api/admin/policy", {"paused": True}, "200"),
    ]:
        operation = operations(document)[method, path]
        response = await site.admin.ask(method, path.format(id=thread), json=body)
        assert fits(await response.json(), operation["responses"][status]), path
        assert body is None or fits(body, operation["requestBody"]) == response.ok
