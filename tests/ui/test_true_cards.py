"""A card says nothing untrue, and does not bury what matters."""

import pytest

from bot.ui import charts


async def test_why_says_that_a_helpless_target_teaches_nothing(fight, ann, dm):
    await dm("/effect add name:Held on:Shark")
    why = await ann.press(await ann("/attack target:Shark", 2, 1), "Why?")
    assert "A helpless target teaches nothing" in why and "free action" not in why
    assert "Try an easier target" not in await dm("/odds character:Garth target:Shark")


@pytest.fixture
async def archer(fight, ann):
    for weapon in ("long sword", "short bow", "long bow"):
        await ann(f"/character weapon weapon:{weapon}")
    await ann("/character position place:dry")
    return ann


async def test_odds_from_the_deck_leave_hand_weapons_out(archer, dm):
    odds = await archer.press(await archer("/odds target:Shark"), "At the surface")
    assert "only missiles reach into the water: Trident, Long sword." in odds and odds.text.count("Long sword") == 1
    assert "in hand" not in odds and "ft of water" not in odds
    assert "Garth · Short bow" in await dm.press(await dm("/odds target:Shark"), "10 ft")


async def test_the_panel_keeps_the_depth_for_another_bow(table, archer):
    await archer("/attack target:Shark weapon:long bow depth:30", 1)
    panel = await archer.press(table.tracker, "My turn")
    await archer.pick(panel, "With Short bow")
    assert "-3 for 30 ft of water" in await archer.press(panel, "Attack")


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("/character edit character:Garth style:underwater", "underwater style, nothing to learn"),
        ("/dm setup rules:drag", "no adaptation under these rules"),
        ("/effect add name:Free action on:Garth", "no penalty in melee"),
        ("/character position character:Garth place:dry", "no penalty while dry"),
    ],
)
async def test_no_penalty_is_named_where_none_applies(ann, dm, line, saying):
    card = await ann("/attack ac:3", 15)
    await dm(line)
    party = await ann("/party")
    for answer in (await dm.press(card, "Undo"), party, await ann("/status")):
        assert saying in answer.text.lower() and "adaptation -" not in answer
    assert "no penalty" in (await ann.press(party, "Chart")).message.attachments[0].description


async def test_what_is_about_to_end_comes_first_and_rings_fold_into_a_line(table, fight, dm):
    for effect in ("Free action", "Protection from evil", "Water breathing turns:12", "Bless rounds:30", "Netted"):
        await dm(f"/effect add name:{effect} on:Garth")
    for _ in range(2):
        await dm("/fight next")
    folded = "Until removed: Netted on Garth; Free action on Garth; Protection from evil on Garth"
    for text in (table.board, (await dm("/dm time minutes:1")).text, (await dm("/fight end")).text):
        assert text.index("Bless") < text.index("Water breathing on Garth: about 2 hours left") < text.index(folded)
    assert "3 minutes 50 seconds left" in await dm("/effect list")


async def test_a_foes_magic_weapon_shows_its_bonus(table, fight, dm):
    await dm("/fight add creature:Baron ac:3 hp:30 thac0:12 style:superior damage:trident +2", 1)
    assert "trident +2 1d6+1" in await dm.press(table.tracker, "DM")


async def test_allies_are_listed_apart_from_foes(table, fight, dm):
    await dm("/fight add creature:Dolphin ac:5 hp:9 ally:true count:2", 1)
    await dm("/damage amount:99 on:Shark, Dolphin 1")
    assert "Shark\nAllies: Dolphin 1" in table.board
    ending = await dm("/fight end")
    assert "Slain: Shark.\n" in ending and "Allies: Dolphin 1 (dead), Dolphin 2 (unhurt)." in ending
    assert "Unhurt" not in ending


@pytest.mark.parametrize("line", ["/save kind:poison die:2", "/damage amount:3 on:me"])
async def test_why_gives_the_headline_once(ann, line):
    card = await ann(line)
    assert (await ann.press(card, "Why?")).text.count(card.headline.removesuffix(" damage")) == 1


async def test_a_chart_names_each_weapon_whole(ann, monkeypatch):
    drawn, draw = [], charts.ImageDraw.ImageDraw.text

    def note(pen, at, text, *rest, **options):
        drawn.append(text)
        draw(pen, at, text, *rest, **options)

    monkeypatch.setattr(charts.ImageDraw.ImageDraw, "text", note)
    await ann("/character weapon weapon:mace")
    await ann("/odds ac:9")
    assert "Footman's mace" in " ".join(drawn) and "…" not in "".join(drawn)


async def test_a_title_has_no_backslashes(dm):
    begun = await dm("/fight start", name="[B2] Sea_cave")
    assert begun.message.embeds[0].title == "[B2] Sea_cave begins"


async def test_every_bow_crosses_the_same_water(table, archer):
    panel = await archer.press(table.tracker, "My turn")
    for choice in ("With Long bow", "Through 20 ft", "With Short bow"):
        await archer.pick(panel, choice)
    assert "-2 for 20 ft of water" in await archer.press(panel, "Attack", 1, 1)
    odds = await archer("/odds")
    assert odds.text.count("through 20 ft of water") == 2 and "No depth" not in odds
    assert "-2 for 20 ft of water" in await archer("/attack weapon:long bow", 1)
    await archer("/fight ready weapon:short bow")
    assert "-2 for 20 ft of water" in await archer("/attack", 1)
    assert "ft of water" not in await archer("/attack weapon:long sword", 1)


async def test_a_typed_depth_stays_when_a_bow_is_named(archer):
    await archer("/character weapon weapon:short bow")
    await archer("/attack target:Shark depth:10", 1)
    for line in ("/attack weapon:short bow", "/attack weapon:long bow", "/attack weapon:short bow"):
        assert "10 ft of water" in await archer(line, 1)
