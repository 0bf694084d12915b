"""A fix keeps its victim, and judges the roll in its own time."""


async def test_a_fix_with_a_foe_and_an_ac_keeps_the_victim_and_hides_the_ac(table, ann, dm, fight):
    await dm("/fight add creature:Barracuda hp:30", 1)
    card = await ann("/attack target:Shark", 3)
    fixed = await dm(f"/dm fix roll:{card.number} target:Barracuda ac:27", 2)
    assert card.headline == "Garth hits Barracuda for 3" and await table.stored("Barracuda", "wounds") == 3
    assert "27" not in table.seen_by(ann) + (await ann.press(card, "Why?")).text
    assert fixed.private and fixed.result.followups == [] and "is fixed" in table.seen_by(ann)
    await ann("/attack", 20, 1)
    assert await table.stored("Barracuda", "wounds") == 5


async def test_a_fix_uses_the_ac_as_since_corrected(ann, dm, fight):
    card = await ann("/attack target:Shark", 13)
    await dm("/fight edit creature:Shark ac:9")
    await dm(f"/dm fix roll:{card.number} target:Shark", 1)
    assert card.headline == "Garth hits Shark for 2"


async def test_a_fix_can_name_a_foe_that_has_since_died_and_shows_its_health_then(table, ann, dm, fight):
    await dm("/fight add creature:Eel ac:9 hp:10 reveal:true", 1)
    card = await ann("/attack target:Shark", 20, 2)
    await dm("/damage amount:10 on:Eel")
    late = await ann("/attack", 20, 2)
    await dm("/fight remove name:Eel")
    await dm(f"/dm fix roll:{card.number} target:Eel")
    assert "7/10 hp" in card and await table.stored("Eel", "wounds") == 13
    await dm.refused(f"/dm fix roll:{late.number} target:Eel", "was already dead")


async def test_a_private_reason_is_the_dms_alone_and_its_news_hangs_off_no_command(table, ann, dm, fight):
    await dm("/fight edit creature:Shark ac:-1 reason:should be AC -1")
    assert "should be" not in await ann("/history") and "should be AC -1" in await dm("/history")
    added = await dm("/fight add creature:Eel ac:9 hp:10", 1)
    assert added.result.followups == [] and "Eel joins the fight" in table.seen_by(ann)


async def test_undoing_an_overkill_leaves_the_healing_as_it_was_given(table, dm, fight):
    await dm("/fight edit creature:Shark hp:10 reveal:true")
    hits = [await dm(f"{line} on:Shark") for line in ("/damage amount:8", "/damage amount:20", "/heal amount:1")]
    assert "1/10 hp" in hits[2] and "3/10 hp" in await dm(f"/dm undo roll:{hits[1].number}")


async def test_healing_reports_what_was_really_healed_but_no_hidden_number(dm, fight):
    await dm("/damage amount:3 on:Garth")
    assert (await dm("/heal amount:50 on:Garth")).headline == "Garth is healed by 3"
    await dm("/damage amount:99 on:Shark")
    assert (await dm("/heal amount:99 on:Shark")).headline == "Shark is healed fully"
