import asyncio
import time

import pytest

from checkback.http.auth.attempts import MOST_FAILURES, WINDOW_SECONDS, Attempts
from checkback.http.errors import ApiError
from tests.bot.http.site import ADMIN_TOKEN, METRICS_TOKEN, NOTIFY_TOKEN, signed


async def status_of(visitor, path="/api/threads"):
    return (await visitor.ask("GET", path)).status


async def test_the_admin_token_opens_a_session_and_leads_back_to_the_page_asked_for(site):
    visitor = site.visitor()
    turned_away = await visitor.ask("GET", "/admin/follow-ups?status=failed")
    form = await (await visitor.ask("GET", turned_away.headers["Location"])).text()
    assert 'name="next" value="/admin/follow-ups?status=failed"' in form

    response = await visitor.sign_in(token=ADMIN_TOKEN, next="/admin/follow-ups?status=failed")
    assert response.headers["Location"] == "/admin/follow-ups?status=failed"
    cookie = response.cookies["checkback_session"]
    assert (cookie["httponly"], cookie["samesite"], cookie["secure"]) == (True, "Lax", "")
    assert ADMIN_TOKEN not in cookie.value
    assert await status_of(visitor, "/api/admin/policy") == 200


async def test_signing_in_never_leads_to_another_site(site):
    for elsewhere in [
        "//else.example",
        "/\\else.example",
        "https://else.example",
        "/\t/else",
        "/\r\nA: b",
    ]:
        response = await site.visitor().sign_in(token=ADMIN_TOKEN, next=elsewhere)
        assert response.headers["Location"] == "/"


async def test_another_site_cannot_sign_a_browser_in(site):
    for headers in [
        {"Origin": "http://else.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ]:
        response = await site.visitor().ask(
            "POST", "/sign-in", data={"jwt": signed()}, headers=headers
        )
        assert (response.status, dict(response.cookies)) == (403, {})


async def test_behind_a_tls_proxy_the_cookie_is_secure(site):
    headers = {"Origin": "https://chat.example", "Sec-Fetch-Site": "same-origin"}
    response = await site.visitor().ask("POST", "/sign-in", data={"jwt": signed()}, headers=headers)
    assert response.cookies["checkback_session"]["secure"]


async def test_other_tokens_do_not_sign_in(site):
    for form in [
        {},
        {"token": NOTIFY_TOKEN},
        {"token": METRICS_TOKEN},
        {"token": "é\0"},
        {"invite": ADMIN_TOKEN},
        {"jwt": "é"},
    ]:
        assert (await site.visitor().sign_in(**form)).status == 401


async def test_signing_out_ends_the_session_on_the_server(site):
    ada, thief = await site.person("ada"), site.visitor()
    [cookie] = ada.http.cookie_jar
    thief.headers["Cookie"] = f"{cookie.key}={cookie.value}"
    assert await status_of(thief) == 200
    await ada.ask("POST", "/sign-out")
    assert await status_of(thief) == 401


async def test_changing_a_secret_ends_the_sessions_that_it_opened(start):
    before = await start()
    after = await start(admin_token="b" * 40, secret="c" * 40)
    ways = [
        ("token", ADMIN_TOKEN, 401),
        ("jwt", signed(), 401),
        ("invite", await before.invite("ada"), 200),
    ]
    for way, proof, status in ways:
        visitor = before.visitor()
        await visitor.sign_in(**{way: proof})
        visitor.url = after.url
        assert await status_of(visitor) == status


async def test_an_invite_survives_a_preview_and_then_works_once(start, database_url):
    site = await start(database_url=database_url)
    token = await site.invite("ada")
    assert "ada" in await (await site.visitor().ask("GET", f"/sign-in?invite={token}")).text()
    answers = await asyncio.gather(*(site.visitor().sign_in(invite=token) for _ in range(4)))
    assert sorted(answer.status for answer in answers) == [303, 401, 401, 401]
    assert await status_of(site.visitor(), f"/sign-in?invite={token}") == 401


async def test_an_invite_is_no_session_and_expires(site):
    visitor = site.visitor()
    visitor.headers["Cookie"] = f"checkback_session={await site.invite('ada')}"
    assert await status_of(visitor) == 401
    assert (await site.visitor().sign_in(invite=await site.invite("ada", minutes=-1))).status == 401


async def test_admins_come_from_an_invite_a_claim_or_the_settings(start):
    site = await start(admins=["web:listed"])
    for visitor, status in [
        (await site.person("ada"), 403),
        (await site.person("grace", admin=True), 200),
        (await site.person("listed"), 200),
        (site.visitor(signed(admin=True)), 200),
        (site.visitor(signed(admin="false")), 403),
    ]:
        assert await status_of(visitor, "/api/admin/policy") == status


async def test_a_forgotten_person_is_signed_out(site):
    ada = await site.person("ada")
    await site.bot.forget("web:ada")
    assert await status_of(ada) == 401


async def test_a_jwt_is_the_same_person_as_a_link_and_as_a_bearer_token(site):
    token, visitor = signed(sub="auth0|42", name="<Ada>", aud="checkback"), site.visitor()
    assert "&lt;Ada&gt;" in await (await visitor.ask("GET", f"/sign-in?jwt={token}")).text()
    assert await status_of(visitor) == 401
    await visitor.sign_in(jwt=token)
    thread = await visitor.new_thread()
    listed = await site.visitor(token).api("GET", "/api/threads")
    assert [item["id"] for item in listed["items"]] == [thread]


async def test_a_bad_jwt_lets_nobody_in(site):
    for token in [
        signed(key="another-secret-" * 4),
        signed(key=None, algorithm="none"),
        signed(algorithm="HS512"),
        signed(exp=int(time.time()) - 60),
        signed(exp=None),
        signed(sub=None),
        signed(sub=""),
        signed(sub="two\nlines"),
        signed(sub="admin"),
        signed(aud="another-application"),
    ]:
        assert await status_of(site.visitor(token)) == 401
        assert (await site.visitor().sign_in(jwt=token)).status == 401


async def test_without_a_secret_there_are_no_signed_links(start):
    site = await start(secret=None)
    assert "CHECKBACK_SECRET" in await (await site.visitor().sign_in(jwt=signed())).text()


async def test_guessing_locks_the_form_but_not_invites_or_the_api(site):
    for _ in range(MOST_FAILURES):
        assert (await site.visitor().sign_in(token="guess")).status == 401
    locked = await site.visitor().sign_in(token=ADMIN_TOKEN)
    assert locked.status == 429
    assert 0 < int(locked.headers["Retry-After"]) <= WINDOW_SECONDS
    assert await status_of(await site.person("ada")) == await status_of(site.admin) == 200


async def test_a_short_admin_token_cannot_be_guessed_through_the_api(start):
    site = await start(admin_token="short")
    for _ in range(MOST_FAILURES + 1):
        assert await status_of(site.visitor("one stale token")) == 401
    assert await status_of(site.visitor("short")) == 200
    for number in range(MOST_FAILURES):
        await status_of(site.visitor(f"guess-{number}"))
    assert await status_of(site.visitor("short")) == 429


def test_a_lock_holds_one_address_and_lifts_in_time():
    now = 0
    attempts = Attempts(lambda: now)
    for _ in range(MOST_FAILURES):
        attempts.fail("here")
    attempts.check("elsewhere")
    with pytest.raises(ApiError):
        attempts.check("here")
    now = WINDOW_SECONDS
    attempts.check("here")
