import unicodedata

from checkback_channels.values import Message

ASKERS = {"team:u1": ("Émile Straße", "team:c1:1"), "team:u2": ("Ольга Łoś", "team:c2:1")}


async def test_people_and_channels_are_listed_and_found_by_name(start, database_url):
    desk = await start(database_url=database_url)
    for person, (name, thread) in ASKERS.items():
        what = "call the ÉCOLE (a+b)" if person == "team:u1" else "walk"
        for text in (f"remind me in 5 minutes to {what}", "snooze 1h"):
            await desk.bot.runtime.intake.receive(
                Message(thread, person, text, person + text, name=name)
            )
            await desk.bed.settle()
    [emile], [olga] = [await desk.bot.follow_ups.list(person=person) for person in ASKERS]

    for path in ("", "/follow-ups", f"/follow-ups/{emile.id}", "/people/team:u1"):
        assert "#sales" in (await desk.open(f"/admin{path}")).text, path
    names = ["émile", "ÉMILE", "@emile", unicodedata.normalize("NFD", "Émile"), "STRASSE émile"]
    for text in [*names, "#sales", "#SALES", "sales", "école", "(a+b)", "TEAM:U1", "TEAM:C1"]:
        found = (await desk.open("/admin/follow-ups", q=text)).text
        assert emile.id in found and olga.id not in found, text
    for text in ["ОЛЬГА", "łOŚ", "los", "#équipe", "#EQUIPE"]:
        found = (await desk.open("/admin/follow-ups", q=text)).text
        assert olga.id in found and emile.id not in found, text
    for text in names:
        for page in (
            await desk.open("/admin/people", q=text),
            await desk.open("/admin/log", actor=text),
        ):
            assert "Émile Straße" in page.text and "Ольга" not in page.text, text
    for text in [".*", "[", "\\", "\u0301", "é" * 300, "ss" * 150]:
        assert "No follow-up matches" in (await desk.open("/admin/follow-ups", q=text)).text, text
