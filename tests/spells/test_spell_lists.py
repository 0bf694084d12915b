"""A character's own spells, and spells that the bot does not know."""

import re

import pytest

from tests.released.playing import campaign_file
from tests.understudy import details


def offered(panel):
    return re.findall(r"Cast ([^|\n\]]+?)(?= \||$)", panel.text, re.MULTILINE)


@pytest.mark.parametrize(
    ("sheet", "spells"),
    [
        ("class:illusionist level:5", ["Invisibility"]),
        ("class:illusionist level:2", []),
        ("class:druid level:2", ["Charm person", "Cure light wounds", "Faerie fire"]),
        ("class:illusionist level:5 spells:Colour spray, sleep x2, blur", ["Colour spray", "Sleep (2 left)", "Blur"]),
        ("class:ranger level:9 spells:faerie fire", ["Faerie fire"]),
    ],
)
async def test_the_menu_has_the_list_or_else_what_the_class_can_cast(table, fight, sheet, spells):
    await table.cy(f"/character add name:Ilse {sheet}")
    assert offered(await table.cy.press(table.tracker, "My turn")) == spells
    suggested = await table.cy.suggested("cast", "spell")
    assert [name.partition(" (")[0] for name in suggested[: len(spells)]] == [s.partition(" (")[0] for s in spells]


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("bless, Hold Person x2", "Bless · Hold person ×2"),
        ("1st: bless (2); cure light; 2nd: 2x hold person", "Bless ×2 · Cure light wounds · Hold person ×2"),
        ("light, silence, 15' radius, web", "Light · Silence 15 ft radius · Web"),
        ("power word, stun, sleep", "Power word, stun · Sleep"),
        (
            "CLW, cure lt. wounds, C.S.W., Prot. from Evil",
            "Cure light wounds ×2 · Cure serious wounds · Protection from evil",
        ),
        ("fear, blink, cause light wounds, ESP", "Fear · Blink · Cause light wounds · ESP"),
        ('"Cause light wounds" x2, “Fire, walk with me”', "Cause light wounds ×2 · Fire, walk with me"),
    ],
)
async def test_a_list_is_read_as_people_write_it_and_travels_in_both_files(table, ann, dm, typed, kept):
    await ann("/character edit character:Garth wisdom:16", spells=typed)
    assert f"Spells · {kept}" in await ann("/status")
    party, campaign = (await (await dm("/dm export")).files())["party.csv"], await campaign_file(dm)
    for data, name in ((party, "party.csv"), (campaign, "campaign.json")):
        other, *_ = await table.another_server()
        await other.press(await other.upload(data, name), "Apply")
        status = await other("/status character:Garth")
        assert f"Spells · {kept}" in status and "Wis 16" in status


async def test_every_doubtful_name_is_asked_about_and_nothing_is_kept(ann):
    refusal = await ann.refused("/character edit character:Garth spells:magic misile, cure, web", "Magic missile?")
    assert '"cure" could be Cure' in refusal
    await ann.refused("/character edit character:Garth spells:sleep x41", "1 to 40 spells")


async def test_a_list_can_be_taken_away_and_undone(ann, dm):
    assert "I have no figures for Web" in await ann("/character edit character:Garth spells:web")
    for how in ("spells:none", "clear:spells"):
        await ann(f"/character edit character:Garth {how}")
        assert "Spells" not in await ann("/status")
        await dm("/dm undo")
        assert "Spells · Web" in await ann("/status")


async def test_a_listed_spell_needs_no_quotation_marks_and_finds_its_caster(ann):
    await ann("/character add name:Ilse class:illusionist level:5 spells:light, colour spray")
    assert (await ann("/cast spell:light")).headline == "Ilse casts Light"
    assert (await ann("/cast spell:colour")).headline == "Ilse casts Colour spray"
    assert "Haste is not on Ilse's list" in await ann("/cast spell:haste character:Ilse")


async def test_an_unknown_spell_with_no_duration_is_announced_and_uses_the_turn(table, fight, bob):
    card = await bob("/cast spell:Web on:Shark")
    assert card.headline == "Vladimir casts Web on Shark" and "Vladimir's turn for round 1" in card and not card.private
    assert await bob.suggested("cast", "spell", "web") == []


async def test_one_from_the_panel_is_not_remembered_as_any_kind(table, fight, bob):
    await bob("/character edit character:Vladimir spells:web")
    panel = await bob.press(table.tracker, "My turn")
    await bob.pick(panel, "Cast Web")
    assert "Vladimir casts Web" in await bob.press(panel, "Cast")
    assert "is a new spell" in await bob("/cast spell:web rounds:3")


@pytest.mark.parametrize("length", ["rounds:3", "duration:3 rounds"])
@pytest.mark.parametrize(
    ("label", "lasts"), [("Combat: 10-second rounds", "30 seconds"), ("Utility: 1-minute rounds", "3 minutes")]
)
async def test_with_a_duration_it_asks_by_two_buttons_which_work_once(table, ann, length, label, lasts):
    asked = await ann.refused(f"/cast spell:Blur {length} on:me", "is a new spell")
    await table.restart()
    card = await ann.press(asked, label)
    assert card.headline == "Garth casts Blur on Garth" and f"It lasts {lasts}" in card and not card.private
    await ann.refused(ann.press(asked, "Combat: 10-second rounds"), "already been answered")
    assert f"It lasts {lasts}" in await ann("/cast spell:blur rounds:3")


async def test_a_question_from_before_a_fight_casts_nothing_in_it(ann, dm):
    asked = await ann("/cast spell:Blur rounds:3")
    await dm("/fight start")
    await ann.refused(ann.press(asked, "Combat: 10-second rounds"), "Give /cast again")


@pytest.mark.usefixtures("few_plays")
async def test_a_rehearsal_casts_from_the_list_and_names_what_it_left_out(bob, dm):
    await bob("/character add name:Vladimir class:mage level:9 ac:-20 hp:90 weapon:net")
    statue = "Statue: AC 9; hp 5"
    without = await details(dm, "/fight rehearse", name=statue)
    assert "Today: wins 0%" in without and "spells, which are not listed" in without
    await bob("/character edit character:Vladimir spells:web, prayer, magic missile")
    listed = await details(dm, "/fight rehearse", name=statue)
    assert "Today: wins 100%" in listed and "Vladimir: Web; Prayer" in listed
