async def test_the_dm_role_is_checked_at_every_press(table, ann, dm):
    role = table.server.guild.create_role("Referee")
    table.env.backend.get_guild(table.server.guild.id).members[ann.id].role_ids.append(role.id)
    await dm("/dm setup dm_role:Referee")
    preview, erase = await ann.paste("Garth 5"), await ann("/dm erase")
    await dm("/dm setup no_dm_role:true")
    for message, label in ((preview, "Apply"), (erase, "Export first"), (erase, "Erase everything")):
        await ann.refused(ann.press(message, label), "Only the DM")


async def test_setup_shows_and_changes_the_settings(dm):
    assert "swings_per_step 4" in await dm("/dm setup")
    change = await dm("/dm setup swings_per_step:8 start_penalty:0 natural20:true")
    assert not change.private and "swings_per_step 4 → 8\nstart_penalty -8 → 0\nnatural20 off → on" in change
    assert len(change.message.embeds[0].description.splitlines()) == 3
    await dm.refused("/dm setup swings_per_step:0", "from 1 to 50")
    assert "0 of 0 · fully adapted" in await dm("/character add name:X thac0:20")
    assert "Hits on 19+" in await dm("/odds character:X ac:3")


async def test_looking_at_the_settings_stores_nothing(dm):
    assert (await dm("/dm setup")).private
    await dm.refused("/dm erase", "Nothing is stored")


async def test_help_lists_an_optional_rule_only_while_it_is_on(bob, dm):
    off = ["weapons any:", "cap off:", "stun off:", "experience off:"]
    on = ["weapons stabbing:", "cap on:", "stun on:", "experience on:"]
    setup, plain = await dm("/dm setup"), await bob("/help")
    assert all(line in setup and line not in plain for line in off)
    await dm("/dm setup weapons:stabbing cap:true stun:true experience:true")
    in_force = await bob("/help")
    assert all(line in in_force for line in on)
    await dm("/dm undo")
    assert (await bob("/help")).text == plain.text
