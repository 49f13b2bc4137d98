async def test_a_far_date_is_shown_as_asked_and_its_step_only_in_the_story(desk):
    item = await desk.ask("remind me on 2027-06-15 at 10:00 to renew the domain")
    listing = await desk.open("/admin/follow-ups")
    assert "15 Jun" in listing.text and "1 Apr" not in listing.text
    story = await desk.open(f"/admin/follow-ups/{item.id}")
    assert story.text.index("15 Jun") < story.text.index("Next step") < story.text.index("1 Apr")
