"""/fight wander and its buttons."""

from rules import CREATURES


async def waiting(table):
    rows = await table.sql("SELECT data FROM records WHERE kind = 'prepared' AND listed")
    return [data for (data,) in rows]


def face_of(creature):
    """The highest face of the weighted die that gives it."""
    weights = {creature.name: creature.weight for creature in CREATURES}
    return sum(list(weights.values())[: list(weights).index(creature) + 1])


async def test_the_weights_choose_and_the_party_limits_the_number(table, ann, dm):
    seen = table.seen_by(ann)
    card = await dm("/fight wander", face_of("Giant crab"), 2, 3, 4, 2)
    assert card.private and card.headline == "Wandering: 2 × Giant crab"
    assert "rolled on 3d8: 9.\nThat is too many for a party of 1, so 1d2 of them are met: 2." in card
    assert (await dm.press(card, "Roll again", face_of("Giant crab") + 1)).headline == "Wandering: Giant crayfish"
    assert table.seen_by(ann) == seen and "Giant" not in await ann("/history")


async def test_a_number_that_fits_stands_and_a_larger_one_is_rolled_again(ann, dm):
    for name in ("Pip", "Wat"):
        await dm(f"/character add name:{name} thac0:20")
    fits = await dm("/fight wander", face_of("Giant crab"), 2, 2, 2)
    assert fits.headline == "Wandering: 6 × Giant crab" and "too many" not in fits
    for band in (2, 5):
        card = await dm("/fight wander", face_of("Giant crab"), 2, 2, 3, band)
        assert card.headline == f"Wandering: {band} × Giant crab" and f"1d6 of them are met: {band}." in card


async def test_hd_holds_for_every_roll(table, ann, dm):
    card, met = await dm("/fight wander hd:2 encounter:Kelp"), set()
    for _ in range(12):
        await dm.press(card, "Roll again")
        met.add(card.headline.split(": ")[1].split(" × ")[-1])
        assert card.headline.startswith("Kelp: ") and len(await waiting(table)) == 1
    small = {each.name.split(" (")[0] for each in CREATURES if each.hit_dice.count <= 2}
    assert len(met) > 2 and met <= small


async def test_each_roll_is_one_entry_that_is_undone_whole(table, ann, dm):
    await dm("/fight wander")
    first = await waiting(table)
    assert "This replaces" in await dm("/fight wander")
    assert len(await waiting(table)) == 1 and await waiting(table) != first
    await dm("/dm undo")
    assert await waiting(table) == first
    await dm("/dm undo")
    assert await waiting(table) == [] and "Garth" in await ann("/party")


async def test_its_card_rehearses_and_starts_the_fight(table, ann, dm):
    await dm.press(await dm("/character edit character:Garth ac:30 hp:1"), "Keep AC 30")
    card = await dm("/fight wander", face_of("Giant crayfish"))
    assert (await dm.press(card, "Rehearse")).headline.startswith("Wandering: too much")
    assert not (await dm.press(card, "Start")).private and "Giant crayfish" in table.board
    for label in ("Start", "Roll again", "Rehearse"):
        await dm.refused(dm.press(card, label), "started, dropped or changed")


async def test_refusals(table, dm):
    await dm.refused("/fight wander", "nobody is in play")
    await table.ann("/character add name:Pip thac0:20")
    await table.ann.refused("/fight wander", "Only the DM")
    await dm.refused("/fight wander hd:0", "from 1 to 99")
    await dm("/fight add creature:Shark encounter:Reef")
    await dm.refused("/fight wander encounter:reef", "Reef is already prepared")
    card = await dm("/fight wander")
    await dm("/fight add creature:Shark encounter:Wandering")
    await dm.refused("/fight wander", "Wandering is already prepared")
    await dm("/fight start")
    await dm.refused(dm.press(card, "Start"), "already running")
