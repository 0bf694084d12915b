import pytest

from bot import limits
from tests.released.kept import FIXTURES, open_copy


@pytest.mark.parametrize(
    ("dice", "ending"), [((9,), "AC 3"), ((10,), "from it"), ((17,), "from it"), ((18, 1), "for 2")]
)
async def test_a_blessed_garth_learns_on_10_and_hits_on_18(ann, dice, ending):
    await ann("/effect add name:bless")
    card = await ann("/attack ac:3", *dice)
    assert card.headline.endswith(ending) and "Hits on 18+ · learns on 10+" in card and "+1 Bless" in card


async def test_an_effects_lines_are_everywhere(table, ann, fight):
    await ann("/effect add name:Prayer on:party rounds:3")
    card = await ann("/attack ac:3", 18, 1)
    assert "+1 Prayer" in card and "+1 Prayer" in await ann.press(card, "Why?") and "+1 Prayer" in await ann("/status")
    line = "Prayer on Garth, Vladimir (+1 to hit, +1 damage, +1 to saves): 30 seconds left"
    assert line in table.board and line in await ann("/effect list")
    odds = await ann("/odds ac:3")
    assert "18+" in odds and "Prayer" in odds


async def test_free_action_is_melee_as_on_land(table, ann):
    await ann("/effect add name:Ring of free action")
    card = await ann("/attack ac:3 weapon:mace", 11, 5)
    assert card.headline == "Garth hits AC 3 for 6" and "Hits on 11+" in card and "of 32" not in card
    assert await table.stored("Garth", "swings") == 0 and "free action" in await ann.press(card, "Why?")
    assert "-8 new to the water" in await ann("/attack weapon:light crossbow", 1)


@pytest.mark.parametrize(("effect", "ac"), [("Netted", 7), ("Protection from evil", 4)])
async def test_vladimirs_armour_class(dm, fight, effect, ac):
    await dm(f"/effect add name:{effect} on:Vladimir")
    assert f"Vladimir is AC {ac}" in await dm("/attack character:Shark target:Vladimir", 1)


async def test_different_effects_add_up_and_the_same_one_is_renewed(table, ann, dm, fight):
    await ann("/effect add name:Bless rounds:1")
    await ann("/effect add name:Prayer rounds:1")
    assert "renewed on Garth, not doubled" in await ann("/effect add name:Bless on:party rounds:5")
    assert "Hits on 17+" in await ann("/attack ac:3", 1) and table.board.count("Bless") == 1
    await dm(f"/dm undo roll:{(await dm('/dm undo')).number - 2}")
    assert "Bless on Garth (+1 to hit): 10 seconds left" in table.board
    await ann("/effect add name:Free action")
    await ann.refused("/effect add name:Free action rounds:2", "stays as it is")


async def test_a_potion_says_what_it_does_and_its_warnings_ping_the_player(table, ann, bob, dm):
    await bob("/character add name:Fitch thac0:20")
    potion = await bob("/effect add name:Potion of water breathing turns:6")
    assert potion.headline == "Fitch can breathe water for 1 hour"
    for minutes, said in ((51, "ends in 9 minutes. @Player2"), (9, "has ended. @Player2")):
        assert said in await dm(f"/dm time minutes:{minutes}")
        assert table.env.http_requests[-1].json["allowed_mentions"]["users"] == [bob.id]


async def test_one_who_cannot_act_is_passed_over_and_only_the_dm_rolls_for_them(table, bob, dm, fight):
    await dm("/effect add name:Netted on:Vladimir rounds:1")
    call = await dm("/fight next")
    assert call.text.startswith("Vladimir is passed over (Netted).\nGarth is up") and "Player2" not in call
    for line in ("/attack target:Shark", "/cast spell:magic missile", "/fight ready weapon:dagger"):
        await bob.refused(line, "cannot act (Netted)")
    assert "by the DM's leave" in await dm("/attack character:Vladimir target:Shark", 1)
    assert "Netted on Vladimir has ended" in await dm("/fight next")
    assert "Vladimir is up" in await dm("/fight next")


async def test_one_who_is_down_is_passed_over_but_can_be_rolled_for(bob, dm, fight):
    await dm("/damage amount:16 on:Vladimir")
    assert "Vladimir is passed over (down)" in await dm("/fight next")
    assert "Vladimir is down." in await bob("/attack target:Shark", 1)


async def test_a_round_in_which_everyone_is_held_still_passes(table, dm, fight):
    assert "Round 2. Nobody can act" in await dm("/effect add name:Held on:party,foes rounds:2")
    assert "Round 3. Shark is up" in await dm("/fight next")


async def test_a_helpless_foe_is_hit_on_any_face_in_melee_and_teaches_nothing(table, ann, dm, fight):
    await dm("/effect add name:Asleep on:Shark")
    card = await ann("/attack target:Shark", 1, 3)
    assert card.headline == "Garth hits Shark for 4" and await table.stored("Garth", "swings") == 0
    assert "helpless" in card and "helpless" in await ann.press(card, "Why?")
    assert (await ann("/attack weapon:dart", 1)).headline == "Garth misses Shark"


async def test_a_fix_judges_with_the_effects_of_its_own_time(ann, dm, fight):
    await dm("/fight add creature:Eel ac:6 hp:30", 1)
    await dm("/effect add name:Faerie fire on:Eel")
    await ann("/effect add name:Bless")
    card = await ann("/attack target:Shark", 13)
    for name in ("Bless", "Faerie fire"):
        await dm(f"/effect remove name:{name}")
    await dm("/effect add name:Invisible on:Eel")
    await dm(f"/dm fix roll:{card.number} target:Eel", 1)
    assert card.headline == "Garth hits Eel for 2" and "+1 Bless" in card and "2 worse for Faerie fire" in card


async def test_the_dms_own_effects_and_changes_are_remembered(ann, dm):
    assert "will remember" in await dm("/effect add name:Ink cloud on:Garth hit:-2 cannot_act:false")
    await dm("/effect remove name:ink")
    assert "-2 to hit" in await dm("/effect add name:ink cloud on:Garth")
    await dm("/effect add name:Bless on:Garth hit:2")
    assert "+2 to hit" in await ann("/effect add name:Bless")
    assert "Ink cloud" in await dm.suggested("effect add", "name", "ink")
    assert await ann.suggested("effect add", "name", "ink") == []


async def test_two_of_one_name_are_told_apart_and_only_their_beginner_ends_them(table, ann, bob, dm, fight):
    await ann("/effect add name:Bless rounds:2")
    await bob("/effect add name:Bless rounds:5")
    labels = await dm.suggested("effect remove", "name")
    assert labels == ["#5 Bless on Garth (Garth, 20 seconds left)", "#6 Bless on Vladimir (Vladimir, 50 seconds left)"]
    await dm.refused("/effect remove name:Bless", "Which one?")
    await bob.refused("/effect remove name:Bless on:Garth", "Only the DM, or whoever began it")
    await bob("/effect remove name:Bless on:me")
    await dm("/effect remove", name=labels[0])
    assert "Bless" not in table.board


async def test_an_effect_can_leave_one_of_its_bearers_and_ends_with_a_foes_fight(table, dm, fight):
    await dm("/effect add name:Blinded on:Garth, vlad, Shark")
    await dm("/effect remove name:Blinded on:Garth")
    await dm("/fight end")
    assert "Blinded on Vladimir (" in await dm("/effect list")


async def test_several_names_are_suggested_one_after_another(ann, dm, fight):
    await dm("/fight add creature:Shark")
    assert (await ann.suggested("cast", "on"))[:4] == ["me", "party", "foes", "Shark"]
    assert await ann.suggested("cast", "on", "Garth, vl") == ["Garth, Vladimir"]


async def test_a_whole_name_wins_over_the_words_for_groups(ann, dm, fight):
    for name in ("Party", "Bold, the"):
        await ann("/character add thac0:20", name=name)
        assert (await ann("/effect add name:Bless", on=name)).headline == f"Bless is on {name}"


@pytest.mark.parametrize(
    ("who", "line", "saying"),
    [
        ("ann", "/effect add name:Held on:Shark", "Only the DM"),
        ("ann", "/effect add name:Bless hit:5", "Only the DM"),
        ("ann", "/effect add name:Blses", "Did you mean Bless"),
        ("ann", "/effect add name:Bless on:Garth, Vladmir", "Did you mean Vladimir"),
        ("ann", "/effect add name:Bless rounds:0", "rounds: use a number from 1"),
        ("ann", "/effect remove name:Bless", "no running effect"),
        ("dm", "/effect add name:Bless", "Whom is Bless on?"),
        ("dm", "/effect add name:Glow on:party", "give a figure"),
        ("dm", "/effect add name:Glow on:party hit:21", "from -20 to 20"),
        ("dm", "/effect add name:Bless on:,", "no character or foe"),
    ],
)
async def test_bad_effects(table, fight, who, line, saying):
    await getattr(table, who).refused(line, saying)


@pytest.mark.parametrize("limit", ["EFFECTS", "EFFECTS_ON_ONE", "BEARERS", "REMEMBERED"])
async def test_each_list_has_a_limit(ann, dm, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    await dm("/effect add name:Ink on:Garth hit:1")
    assert "at most" in (await dm.refused("/effect add name:Two on:Garth hit:1", "t most")).text.lower()


async def test_a_spell_from_before_the_upgrade_stays_a_plain_clock(tmp_path):
    async with open_copy(FIXTURES / "release-168eebf.db", tmp_path) as table:
        assert "Hold person on Shark: " in await table.dm("/effect list")
        assert "cannot act" not in await table.dm("/attack character:Shark target:Garth", 1)


async def test_a_player_cannot_shorten_anothers_effect(ann, dm):
    await dm("/effect add name:Netted on:Garth")
    await dm("/effect add name:Invisibility on:Garth rounds:9")
    for line in ("/effect add name:Netted rounds:1", "/effect add name:Invisible rounds:1"):
        await ann.refused(line, "stays as it is")
