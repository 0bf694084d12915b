"""The three-round fight that closes the underwater rules of DC's Oerth, with each of its numbers."""


async def test_the_sources_shark_fight(table, dm):
    vladimir, rufus, yoobiko = table.ann, table.bob, table.cy
    await dm("/dm setup rules:drag")
    await vladimir("/character add name:Vladimir class:mage level:5 ac:4 hp:16 dexterity:17 strength:17 weapon:staff")
    await rufus(
        "/character add name:Rufus class:mariner level:6 ac:-1 hp:44 strength:17 dexterity:17 skill_ac:4 skill_hit:1 "
        "weapon:scimitar"
    )
    await yoobiko("/character add name:Yoobiko class:samurai thac0:14 dexterity:18")
    await yoobiko("/character weapon weapon:daikyuu magic:2 specialised:true")
    await yoobiko("/character position place:dry")

    # Round one. Initiative is -3 for Vladimir, -1 for Rufus, and untouched for the shark.
    opening = await dm("/fight start", 10, 5, 1)
    assert "7 Vladimir\nRolled 10; +1 Dexterity (+2 on land); -4 quarterstaff speed" in opening
    assert "4 Rufus\nRolled 5; +1 Dexterity (+2 on land); -2 scimitar speed, eased by style" in opening
    assert "3 Yoobiko\nRolled 1; +2 Dexterity" in opening
    order = await dm.press(table.tracker, "Why?")
    assert "Rolled 10; +2 Dexterity; -1 bonus halved in water (2 to 1); -4 quarterstaff speed" in order
    assert "Rolled 5; +2 Dexterity; -1 bonus slowed in water (2 to 1); -4 scimitar speed; +2 underwater" in order
    assert "9 Shark joins the fight\nRolled 9" in await dm("/fight add creature:Shark", 8, 8, 7, 9)
    assert "▶ Shark" in table.board

    bite = await dm("/attack target:Vladimir", 11, 3)
    assert bite.headline == "Shark hits Vladimir for 4"
    assert "Bite · rolled 11\nHits on 10+" in bite
    why = await dm.press(bite, "Why?")
    assert (
        "rolled 11 for a total of 11, needed 10. It would hit AC 5." in why
        and "superior style removes the bite's drag of -1" in why
    )
    assert "Vladimir is AC 6 in the water, 4 on land." in bite
    assert "It is 2 worse: Dexterity bonus halved in water (3 to 1)." in why
    assert "Vladimir is up, @Player1" in await dm.press(table.tracker, "Next")

    poke = await vladimir.press(await vladimir.press(table.tracker, "My turn"), "Attack", 18, 5)
    assert "Would hit AC 6\n+1 Strength\n-4 quarterstaff drag\n3 damage (rolled 5, halved, +1 Strength)" in poke
    why = await dm.press(poke, "Why?")
    assert "= 15, which would hit AC 6." in why and "3 damage: 1d6 rolled 5, -3 half damage, +1 Strength" in why
    await vladimir("/fight next")

    slash = await rufus("/attack target:Shark", 11, 6)
    assert "+1 Strength\n-2 scimitar drag, eased by style\n7 damage (rolled 6, +1 Strength)" in slash
    assert "+ 1 + 1 - 1 - 4 + 2 = 10" in (why := await dm.press(slash, "Why?")) and "1d8 rolled 6" in why
    await rufus("/fight next")
    assert "Round 2. Shark is up, @DM" in await yoobiko("/fight next")

    # Round two. Rufus's 7 points of AC become 6, so a roll that reaches AC 1 misses.
    miss = await dm("/attack target:Rufus", 15)
    assert miss.headline == "Shark misses Rufus" and "It would hit AC 1." in (why := await dm.press(miss, "Why?"))
    assert "Rufus is AC 0 in the water, -1 on land." in miss
    assert "It is 1 worse: Dexterity and skill bonus slowed in water (7 to 6)." in why
    await dm("/fight next")

    dagger = await vladimir("/fight ready weapon:dagger", 9)
    assert "+1 Dexterity (+2 on land)\n-2 readying the dagger\n-2 dagger speed\nInitiative is now 6." in dagger
    assert "-1 dagger drag" in await vladimir("/attack", 2)
    await vladimir("/fight next")

    assert "No reroll" in await rufus("/fight ready weapon:fists")
    punches = await rufus("/attack", 12, 2, 9)
    assert "+1 Strength\n-1 punch drag, eased by style" in punches
    assert "+ 1 + 1 - 1 - 2 + 1 = " in await rufus.press(punches, "Why?")
    assert punches.headline == "Rufus hits Shark for 2" and "1 of 2 strikes hit" in punches
    assert "2 damage: 1d2 rolled 2, -1 half damage, +1 Strength" in await rufus.press(punches, "Why?")
    await rufus("/fight next")
    await yoobiko("/fight next")

    # Round three. The arrow takes -1 to hit and -1 damage, and keeps every bonus.
    assert "Round 3" in table.board and "Game time 0:00:20" in table.board and "Shark · hurt" in table.board
    arrow = await yoobiko("/attack target:Shark depth:10", 10, 8)
    assert "+2 magic\n+2 Dexterity\n+1 specialised\n-1 for 10 ft of water" in arrow
    assert "= 14" in await dm.press(arrow, "Why?")
    assert "11 damage (rolled 8, +2 magic, +2 specialised, -1 for entering the water)" in arrow
    assert "Shark: dead" in arrow and "Dead\nShark" in table.board

    ending = await dm("/fight end")
    assert "Slain: Shark" in ending and "Vladimir: 12/16 hp" in ending and not table.trackers
    assert await table.stored("Vladimir", "swings") == 0
