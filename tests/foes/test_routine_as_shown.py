"""The DM's view gives all of a foe's weapon, so that the DM can check how it was read."""


async def test_a_second_bonus_is_shown(fight, dm):
    added = await dm(
        "/fight add style:superior", 1, creature="Raider", ac=5, hp=9, thac0=16, damage="trident +1, +3 vs undead"
    )
    assert "trident +1 (+3 vs undead) 1d6+1" in added
