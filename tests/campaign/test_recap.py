async def test_recap_covers_the_evening_alone(table, ann, bob, dm, fight):
    await ann("/attack target:Shark times:3", 10, 10, 10)
    await table.env.advance_time(7 * 86_400)
    await ann("/attack times:2", 20, 3, 1)
    await dm.press(await ann("/attack", 20, 6), "Undo")
    await dm("/dm swings character:Garth add:8")
    await table.env.advance_time(5 * 3600)
    await dm("/attack character:Shark target:Garth", 20, 4)
    await bob("/cast spell:alter self rounds:6")
    recap = await dm("/dm recap")
    assert not recap.private and recap.headline == "The evening so far"
    assert "Garth · 1 hit in 2 attacks\nDealt 4 damage and took 5\nEarned 1 swing and gained 1 step" in recap
    assert "Still running\n✨ Vladimir's Alter self: 6 minutes left" in recap
    assert "in 5 attacks" in await dm("/dm recap hours:200")


async def test_recap_keeps_the_fallen_and_outlasts_next_days_bookkeeping(table, ann, dm):
    await ann("/attack ac:3", 20, 3)
    await table.env.advance_time(86_400)
    await ann("/character retire character:Garth")
    assert "Garth · 1 hit in 1 attack\nDealt 4" in await dm("/dm recap")


async def wound_without_fighting(dm):
    """Garth takes 9 from an effect, since /damage would count as fighting."""
    await dm("/fight start", 10)
    await dm("/effect add name:Coral cuts each_round:9 on:Garth")
    await dm("/fight next")
    assert "41/50 hp" in await dm("/status character:Garth")


async def test_an_undone_attack_and_later_wounds_are_no_part_of_last_weeks_evening(table, ann, dm):
    await ann("/attack ac:3", 20, 3)
    await table.env.advance_time(7 * 86_400)
    await dm.press(await ann("/attack", 20, 6), "Undo")
    await wound_without_fighting(dm)
    recap = await dm("/dm recap")
    assert recap.headline == "The last evening" and "1 hit in 1 attack\nDealt 4 damage and took none" in recap


async def test_hours_without_an_attack_say_so(table, ann, dm):
    assert "Nobody has fought yet" in await dm("/dm recap")
    await ann("/attack ac:3", 20, 3)
    await table.env.advance_time(3 * 3600)
    assert "Nobody fought in those hours" in await dm("/dm recap hours:2")
    await wound_without_fighting(dm)
    recap = await dm("/dm recap hours:2")
    assert "Nobody fought in those hours" in recap and "took 9" in recap


async def test_steps_are_counted_from_a_tally_that_was_set(ann, dm):
    await dm("/character add name:Tom thac0:10 swings:3 weapon:dagger")
    await dm("/attack character:Tom ac:9", 20, 1)
    await ann("/attack ac:3", 11)
    await dm("/dm swings character:Garth set:19")
    await ann("/attack", 11)
    recap = await dm("/dm recap")
    assert "Earned 2 swings and gained 1 step" in recap and "Earned 1 swing and gained 1 step" in recap


async def test_a_private_roll_is_left_out(table, ann, dm):
    await ann("/attack ac:3", 20, 3)
    secret = await ann("/attack ac:3", 20, 6)
    await table.sql("UPDATE actions SET visibility = 'private' WHERE number = ?", secret.number)
    assert "1 hit in 1 attack\nDealt 4 damage" in await dm("/dm recap")
    await table.sql("UPDATE actions SET visibility = 'private' WHERE kind = 'attack'")
    assert "Nobody has fought yet" in await dm("/dm recap")


async def test_an_evening_of_spells_alone_was_fought(ann, dm):
    await ann("/cast spell:alter self rounds:6")
    assert "Since" in await dm("/dm recap")
