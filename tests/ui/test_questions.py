"""Where input could mean two things, the bot asks, and a button finishes the command."""

import pytest

from bot.ui import respond

DIVER = "/fight add creature:Pirate diver: AC 7; HD 1; hp 5; D mace"


@pytest.fixture
async def archer(fight, ann):
    await ann("/character weapon weapon:longbow")
    await ann("/character position place:dry")
    return ann


async def test_a_shot_from_deck_asks_its_depth_and_remembers_it(archer, dm):
    history = (await dm("/history")).text
    asked = await archer("/attack target:Shark weapon:longbow")
    assert asked.private and "How deep is Shark?" in asked and (await dm("/history")).text == history
    shot = await archer.press(asked, "30 ft", 2)
    assert not shot.private and "30 ft of water" in shot
    await archer.refused(archer.press(asked, "10 ft"), "already been answered")
    assert "30 ft of water" in await archer.press(shot, "Again", 2)
    assert "30 ft of water" in await archer("/attack target:Shark", 2)
    assert "through 30 ft of water" in await archer("/odds")


async def test_a_depth_of_0_is_an_answer(archer):
    shot = await archer("/attack target:Shark weapon:longbow depth:0", 2)
    for card in (shot, await archer.press(shot, "Again", 2), await archer("/attack", 2)):
        assert not card.private and "ft of water" not in card


async def test_again_asks_after_climbing_out(fight, ann):
    await ann("/character weapon weapon:longbow")
    shot = await ann("/attack target:Shark weapon:longbow", 2)
    await ann("/character position place:dry")
    asked = await ann.press(shot, "Again")
    assert asked.private and "20 ft of water" in await ann.press(asked, "20 ft", 2)


async def test_odds_ask_too(archer, dm):
    odds = await archer.press(await archer("/odds target:Shark"), "40 ft")
    assert odds.private and "through 40 ft of water" in odds
    assert "Every attack by Garth passes through 20 ft" in await dm.press(await dm("/odds"), "20 ft")


async def test_foes_on_deck_are_asked_once_for_all(fight, dm):
    await dm("/fight add creature:Pirate count:2 ac:7 hp:5 thac0:20 damage:longbow style:none place:dry", 1)
    volley = await dm.press(await dm("/attack character:Pirate target:Garth"), "20 ft", 2, 2)
    assert not volley.private and (await dm.press(volley, "Why?")).text.count("20 ft of water") >= 1
    assert not (await dm("/attack character:Pirate target:Vladimir", 2, 2)).private


async def test_one_tap_for_a_foe_on_deck_asks(ann, dm):
    await dm("/fight start", 1)
    await dm("/fight add creature:Pirate ac:7 hp:5 thac0:20 damage:longbow style:none place:dry", 1)
    await dm("/fight edit creature:Pirate initiative:20")
    call = await dm("/fight next")
    asked = await dm.press(call, "Attack Garth")
    shot = await dm.press(asked, "20 ft", 2)
    assert asked.private and "20 ft of water" in shot and "Kept from" not in shot


async def test_a_question_outlives_a_restart_and_others_questions(table, ann, bob):
    asked = await ann("/character add name:Orla thac0:20 ac:17")
    for _ in range(6):
        await bob("/character add name:Teg thac0:20 ac:12")
    await table.restart()
    made = await ann.press(asked, "AC 3")
    assert not made.private and "AC 3" in made


async def test_only_whoever_was_asked_can_answer(table, ann, dm):
    from tests.released.test_databases import press_old

    asked = await ann("/character edit character:Garth ac:17")
    await dm.refused(press_old(table, asked.message.components[0].children[0].custom_id), "for someone else")


async def test_privacy_holds_when_every_answer_is_deferred(ann, monkeypatch):
    monkeypatch.setattr(respond, "DEFER_AFTER_SECONDS", 0)
    asked = await ann("/character edit character:Garth ac:17")
    assert asked.private and "ascending" in asked
    done = await ann.press(asked, "AC 2")
    assert not done.private and "Garth's sheet is changed" in done


async def test_a_high_ac_can_be_kept_and_its_export_changes_nothing(ann, dm):
    await ann.press(await ann("/character edit character:Garth ac:12"), "Keep AC 12")
    assert "AC 12" in await ann("/status")
    files = await (await dm("/dm export")).files()
    assert "already matches" in await dm.upload(files["party.csv"])


@pytest.mark.parametrize(
    ("label", "acs"),
    [("Ascending: 17 is AC 2", (2, 9)), ("Ascending: 17 is AC 3", (3, 10)), ("Keep them as they are", (17, 10))],
)
async def test_one_question_covers_a_sheets_column(dm, label, acs):
    asked = await dm.upload("name,thac0,ac\nOrla,20,17\nTeg,20,10\n")
    await dm.press(await dm.press(asked, label), "Apply")
    for name, ac in zip(("Orla", "Teg"), acs, strict=True):
        assert f"AC {ac}" in await dm(f"/status character:{name}")


@pytest.mark.parametrize(("label", "speed"), [("Sea creature", None), ("Amphibious", "-4"), ("Land-dweller", "-7")])
async def test_an_armed_new_creature_is_asked_its_style_once(fight, dm, label, speed):
    await dm.press(await dm(DIVER), label, 1)
    second = await dm("/fight add creature:Pirate diver", 1)
    assert "Pirate diver 2" in second
    assert f"{speed} footman's mace speed" in second if speed else "mace speed" not in second


@pytest.mark.parametrize("more", ['; MV 6"//12"', "; MV 6, Sw 12", "; Move 60 ft, swimming 120 ft", " style:none"])
async def test_a_swimmer_is_not_asked(dm, more):
    assert "To begin" in await dm(f"{DIVER}{more} encounter:Wreck")


async def test_style_is_not_asked_without_drag(dm):
    await dm("/dm setup rules:adaptation")
    assert "To begin" in await dm(f"{DIVER} encounter:Wreck")


async def test_questions_in_a_row_finish_the_command_once(fight, dm):
    first = await dm(DIVER.replace("AC 7", "AC 13"))
    second, other = await dm.press(first, "AC 7"), await dm.press(first, "AC 6")
    assert "Pirate diver · AC 7" in await dm.press(second, "Amphibious", 1)
    await dm.refused(dm.press(other, "Amphibious"), "already been answered")


async def test_a_rehearsal_asks_too(ann, dm, few_plays):
    asked = await dm("/fight rehearse name:Pirate diver: AC 7; HD 1; hp 5; D mace")
    assert "wins" in (await dm.press(asked, "Land-dweller")).text.lower()


async def test_a_foes_name_with_an_ac_is_asked_about(table, fight, ann):
    await ann.press(await ann("/attack target:Shark ac:6"), "Only a label", 20, 3)
    assert "hurt" not in table.board.replace("unhurt", "")
    await ann.press(await ann("/attack target:Shark ac:6"), "Attack Shark", 20, 3)
    assert "hurt" in table.board.replace("unhurt", "")


async def test_a_slip_in_an_encounters_name_is_asked_about(dm):
    await dm("/fight add creature:Shark hp:9 encounter:Fortress")
    await dm.press(await dm("/fight add creature:Giant crab hp:9 encounter:Fortres"), "Join Fortress")
    await dm.press(await dm("/fight add creature:Shark hp:7 encounter:Fortresses"), "A new encounter")
    listing = await dm("/fight prepared")
    assert "Fortresses" in listing and listing.text.count("Fortres") == listing.text.count("Fortress")


async def test_best_is_by_damage_a_round(bob, dm):
    await bob("/character add name:Kwai class:monk level:9 weapon:spear")
    await bob("/character position place:dry")
    odds = await bob("/odds ac:5")
    assert "Best: Open hand" in odds.text.replace("*", ""), odds
    assert "Open hand" in await dm("/odds ac:5")


async def test_a_players_odds_show_no_hidden_kind_or_size_before_an_attack_has(ann, dm):
    await ann("/character weapon weapon:trident +1, +3 vs sahuagin")
    await dm("/fight start", 1)
    for creature, name in (("Sahuagin large:True", "Lurker"), ("Merman", "Looker")):
        await dm(f"/fight add creature:{creature} hp:90", 1)
        await dm(f"/fight edit creature:{creature.split()[0]} name:{name}")

    async def odds(name):
        return (await ann(f"/odds target:{name}")).text.replace(name, "it")

    assert await odds("Lurker") == await odds("Looker")
    await ann("/attack target:Lurker", 1)
    assert await odds("Lurker") != await odds("Looker")
