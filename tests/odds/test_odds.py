import io

from PIL import Image

from bot.ui import charts


async def picture_of(answer):
    (file,) = answer.message.attachments
    return Image.open(io.BytesIO(await file.read())), file.description


async def test_garths_odds(ann):
    await ann("/character weapon weapon:short sword")
    await ann("/character weapon weapon:mace")
    odds = await ann("/odds ac:3")
    assert odds.private
    assert "Trident · in hand\nHits on 19+ (10%) · learns on 11+\n0.5 damage an attack\n" in odds
    assert "Adapted: hits on 15+, 1.4 damage" in odds
    assert "Footman's mace\nCannot hit · learns on 11+\n" in odds
    assert "Best now: Trident\nBest once adapted: Short sword" in odds
    assert "With the trident\nNext step in about 8 attacks (usually 5 to 12)\n" in odds
    assert "Fully adapted in about 64 attacks (usually 54 to 75)" in odds
    image, alt = await picture_of(odds)
    assert image.format == "PNG" and "Trident from 10% to 30%; Short sword from 10% to 40%" in alt


async def test_the_mages_odds(bob):
    await bob("/character add name:Mage class:mage level:1 weapon:dagger")
    odds = await bob("/odds ac:3")
    assert "Cannot hit" in odds and "Able to hit in about 160 attacks" in odds
    assert "Fully adapted in about 213 attacks" in odds
    hopeless = await bob("/odds ac:-5")
    assert "no roll earns a swing" in hopeless and not await hopeless.files()


async def test_the_target_is_the_last_one_or_else_a_range(ann):
    assert (await ann("/odds")).headline == "Garth against a range of ACs"
    await ann("/attack ac:0 target:Crab", 1)
    assert (await ann("/odds")).headline == "Garth against Crab (AC 0)"
    await ann.refused("/odds target:Nonsense", "Give its ac")
    await ann.refused("/odds target:Garth", "cannot attack themselves")
    await ann.refused("/odds depth:-1", "from 0 to 1000")


async def test_a_shot_keeps_its_depth(bob):
    await bob("/character add name:Yoobiko thac0:12 weapon:long bow")
    await bob("/character position place:dry")
    assert "Hits on 6+ (75%)" in await bob.press(await bob("/odds ac:6"), "At the surface")
    assert "through 30 ft of water\nHits on 9+ (60%)" in await bob("/odds ac:6 depth:30")
    await bob("/attack ac:6 depth:30", 1)
    odds = await bob("/odds")
    assert "through 30 ft of water\nHits on 9+ (60%)" in odds and not await odds.files()


async def test_a_typed_ac_promises_no_swings_where_only_fights_earn_them(ann, dm):
    await dm("/dm setup credit:fights")
    odds = await ann("/odds ac:3")
    assert "earns no swings" in odds and "learns on" not in odds and "Next step" not in odds
    assert "Learns on" in await ann("/odds target:Shark")


async def test_sparring_deals_nothing_and_promises_only_what_is_allowed(ann, dm, fight):
    assert "This sparring earns no swings" in await ann("/odds target:Vladimir")
    await dm("/dm setup sparring:5")
    odds = await ann("/odds target:Vladimir")
    assert "can earn 5 more swings" in odds and "Next step" in odds
    assert "Fully adapted" not in odds and "damage an attack" not in odds


async def test_a_foe_wins_over_a_leftover_label(ann, dm):
    await ann("/attack ac:0 target:Shark", 1)
    await dm("/fight start", 9)
    await dm("/fight add creature:Shark reveal:true")
    assert (await ann("/odds target:Shark")).headline == "Garth against Shark (AC 6)"


async def test_a_player_gets_a_range_for_a_creature_of_the_bestiary(ann):
    odds = await ann("/odds target:Shark")
    assert odds.headline == "Garth against Shark" and "AC 6" not in odds
    assert "Hits on   13+ 15+ 17+ 19+   -\nLearns on  5+  7+  9+ 11+ 13+\nDamage    1.8 1.4 0.9 0.5   0" in odds


async def test_the_dm_weighs_the_party_against_a_creature(ann, bob, dm):
    await bob("/character add name:Rufus class:mariner level:7 weapon:scimitar")
    odds = await dm("/odds target:giant crab")
    assert odds.private and odds.headline == "The party against Giant crab (AC 3)"
    assert "Garth · Trident\nHits on 19+ (10%) · learns on 11+\nDeals 1.1 a round · takes 4\n" in odds
    assert "Rufus · Scimitar\nHits on 11+ (50%)\nDeals 3.4 a round\n" in odds
    assert "deals 4.5 a round. Its 13.5 hit points last about 3 rounds." in odds
    assert (await dm("/odds character:Rufus target:Shark")).headline == "Rufus against Shark (AC 6)"
    await dm.refused("/odds", "There are no foes here")


async def test_the_dms_bare_odds_are_those_who_can_fight_against_each_kind_of_foe(ann, bob, dm, fight):
    await dm("/fight add creature:Giant crab count:2 hp:10")
    await dm("/damage amount:16 on:Vladimir")
    odds = await dm("/odds")
    assert odds.headline == "The party against Shark (AC 6)"
    assert "The party against Giant crab 1, Giant crab 2 (AC 3)" in odds and "Their 20 hit points" in odds
    assert "Left out: Vladimir (down)." in odds and "Vladimir ·" not in odds
    await ann("/character position place:away")
    await dm.refused("/odds", "Everyone is down or away")


async def test_weapons_with_the_same_chances_share_a_line(ann):
    await ann("/character weapon weapon:Fork speed:7 kind:pierce damage:1d4")
    await ann("/character weapon weapon:Prong speed:7 kind:pierce damage:1d6")
    assert "Fork, Prong from 10%" in (await picture_of(await ann("/odds ac:3")))[1]


async def test_party_and_recap_offer_a_chart(ann, dm):
    await dm("/character add name:Zoë Łukasiewicz-Nguyễn thac0:20 swings:12")
    for line in ("/party", "/dm recap"):
        image, alt = await picture_of(await ann.press(await dm(line), "Chart"))
        assert image.mode == "RGB" and "Zoë Łukasiewicz-Nguyễn: 12 of 32 (-5)" in alt


def test_accented_letters_have_glyphs_of_their_own():
    drawn = [charts.bar_chart("", [(name, 0.5, "")], 8) for name in ("ë", "Ł", "ễ", "Ж", "\U000f0000")]
    assert len(set(drawn)) == len(drawn)


async def test_a_depth_in_the_partys_odds_leaves_melee_alone(ann, bob, dm):
    await bob("/character add name:Yoobiko thac0:14 weapon:daikyu")
    await bob("/character position place:dry")
    answered = await dm.press(await dm("/odds target:Shark"), "10 ft")
    assert (await dm("/odds target:Shark depth:10")).text == answered.text and "by Yoobiko passes" in answered
