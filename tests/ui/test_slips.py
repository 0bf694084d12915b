"""A slip is never taken for an order."""

import pytest

from tests.ui.test_command_tree import NAME_OPTIONS, NEW_NAMES

pytestmark = pytest.mark.usefixtures("fight")

# For each option that looks a name up: the rest of a command that works, a name, its plural, and a slip for it.
GARTH, SHARK = ("Garth", "Garths", "Gatrh"), ("Shark", "sharks", "Shrak")
TRIDENT, BLESS = ("Trident", "tridents", "Tridnet"), ("Bless", "blesses", "Belss")
LOOKED_UP = {
    ("attack", "target"): ("character:Garth", SHARK),
    ("attack", "character"): ("ac:3", GARTH),
    ("attack", "weapon"): ("character:Garth ac:3", TRIDENT),
    ("odds", "target"): ("character:Garth", SHARK),
    ("odds", "character"): ("ac:3", GARTH),
    ("status", "character"): ("", GARTH),
    ("history", "character"): ("", GARTH),
    ("cast", "spell"): ("character:Vladimir", BLESS),
    ("cast", "character"): ("spell:Bless", GARTH),
    ("cast", "on"): ("spell:Faerie fire rounds:1", SHARK),
    ("save", "character"): ("kind:spell", SHARK),
    ("damage", "on"): ("amount:1", SHARK),
    ("heal", "on"): ("amount:1", SHARK),
    ("effect add", "name"): ("on:Vladimir", BLESS),
    ("effect add", "on"): ("name:Held", SHARK),
    ("effect remove", "name"): ("", BLESS),
    ("effect remove", "on"): ("name:Bless", GARTH),
    ("character add", "weapon"): ("name:Pip thac0:20", TRIDENT),
    ("character add", "henchman_of"): ("name:Pip thac0:20", GARTH),
    ("character add", "class"): ("name:Pip level:1", ("fighter", None, "fihgter")),
    ("character edit", "class"): ("character:Garth", ("cleric", None, "celric")),
    ("character edit", "character"): ("level:8", GARTH),
    ("character edit", "weapon"): ("character:Vladimir", TRIDENT),
    ("character edit", "henchman_of"): ("character:Vladimir", GARTH),
    ("character weapon", "weapon"): ("character:Vladimir", TRIDENT),
    ("character weapon", "character"): ("weapon:dagger", GARTH),
    ("character use", "character"): ("", ("Hedda", "Heddas", "Hedad")),
    ("character retire", "character"): ("", GARTH),
    ("character position", "character"): ("place:dry", GARTH),
    ("character lend", "character"): ("player:Player2", GARTH),
    ("fight add", "creature"): ("", ("Barracuda", "barracudas", "Baracuda")),
    ("fight edit", "creature"): ("ac:1", SHARK),
    ("character add", "spells"): ("name:Pip thac0:20", BLESS),
    ("character edit", "spells"): ("character:Vladimir", BLESS),
    ("fight add", "spells"): ("creature:Sahuagin", BLESS),
    ("fight edit", "spells"): ("creature:Shark", BLESS),
    ("fight edit", "encounter"): ("creature:Barracuda ac:1", ("Reef", "reefs", "Reeef")),
    ("fight rehearse", "name"): ("", ("Barracuda", "barracudas", "Baracuda")),
    ("fight rehearse", "warm_up"): ("", ("Barracuda", "barracudas", "Baracuda")),
    ("fight morale", "creature"): ("bonus:50", SHARK),
    ("fight remove", "name"): ("", SHARK),
    ("fight end", "name"): ("", ("Wreck", "wrecks", "Wrekc")),
    ("fight ready", "weapon"): ("character:Vladimir", TRIDENT),
    ("fight ready", "character"): ("weapon:dagger", GARTH),
    ("swing", "character"): ("", GARTH),
    ("dm swings", "character"): ("add:1", GARTH),
    ("dm fix", "target"): ("roll:9", SHARK),
    ("dm fix", "weapon"): ("roll:9", TRIDENT),
    ("dm fix", "character"): ("roll:9 bonus:1", ("Vladimir", "Vladimirs", "Vladmir")),
    ("campaign use", "name"): ("", ("Shallows", "Shallowses", "Shalows")),
}


async def set_the_scene(table):
    guild, dm = table.server.guild, table.dm
    await dm("/effect add name:Bless on:Garth")
    await dm("/damage amount:5 on:Shark")
    await dm("/character add name:Hedda thac0:20 ac:9 hp:5")
    await dm("/fight start name:Wreck", channel=guild.create_text_channel("wreck"))
    assert (await dm("/attack character:Vladimir ac:3")).number == 9
    await dm("/fight add creature:Barracuda encounter:Reef")
    await dm("/campaign new name:Shallows", channel=guild.create_text_channel("shallows"))


@pytest.mark.usefixtures("understudy")
async def test_every_option_that_takes_a_name_treats_a_slip_a_plural_and_a_limit_alike(table, dm):
    await set_the_scene(table)
    taking_names = {(command, option) for command, options in table.server.commands().items() for option in options}
    assert {each for each in taking_names if each[1] in NAME_OPTIONS} - NEW_NAMES == LOOKED_UP.keys()
    for (command, option), (rest, (name, plural, slip)) in LOOKED_UP.items():
        line, before = f"/{command} {rest}", await table.dump()
        where = table.server.guild.create_text_channel("quiet") if command == "campaign use" else None
        await dm.refused(dm(line, channel=where, **{option: slip}), f"Did you mean {name}")
        too_long = await dm.refused(dm(line, channel=where, **{option: "Shark " * 1000}), "characters")
        assert len(too_long.text) < 400
        if plural:
            answer = await dm(line, channel=where, **{option: plural})
            shown = (await dm("/history number:9") if command == "dm fix" else answer).text.lower()
            assert answer.message.embeds and name.lower() in shown, (command, option, answer)
        if await table.dump() != before:
            await dm("/dm undo")


@pytest.mark.parametrize(
    "command", ["/damage amount:1 on", "/fight remove name", "/fight edit ac:1 creature", "/attack target"]
)
async def test_a_list_that_spells_out_thousands_of_names_is_refused(dm, command):
    await dm.refused(f"{command}:{','.join(['a 0-99'] * 70)}", "at most 100 names")


@pytest.mark.parametrize("on", ["Shrak", "praty", "the feos", "Garth, Vladmir", "preistess"])
async def test_a_near_miss_spends_no_spell_and_no_turn(bob, dm, on):
    await dm("/fight add creature:Sahuagin priestess ac:5 hd:4")
    await bob.refused(f"/cast spell:Hold person on:{on}", "quotation marks")


async def test_a_plural_is_understood_and_quotation_marks_make_a_label(table, bob, dm):
    await dm("/fight add creature:Sahuagin priestess ac:5 hd:4 count:2")
    assert "on Sahuagin priestess 1, 2" in (await bob("/cast spell:Hold person on:priestesses")).headline
    for label in ('"Shark"', "“Shrak”"):
        assert (await bob("/cast spell:Slow", on=label)).headline == f"Vladimir casts Slow on {label[1:-1]}"
    assert "half attacks" not in table.board
    assert "Sparring" not in await bob("/attack ac:3", 1, target='"Garth"')


@pytest.mark.parametrize(
    ("typed", "spell"), [("Bles", "Bless"), ("Bles kind:combat", "Bless"), ("cure light", "Cure light wounds")]
)
async def test_the_start_of_a_spells_name_is_enough(table, ann, typed, spell):
    await ann("/damage amount:1 on:me")
    assert (await ann(f"/cast spell:{typed}")).headline.startswith(f"Garth casts {spell} on")
    assert await table.sql("SELECT 1 FROM records WHERE kind = 'spell'") == []


async def test_a_near_miss_of_a_spell_gets_no_hint_of_kind(ann):
    assert "kind" not in await ann.refused("/cast spell:Blses", "Did you mean Bless")
    await ann.refused("/cast spell:Blses kind:combat", "Did you mean Bless")
    await ann.refused("/cast spell:cure", "could be")
    assert (await ann("/cast kind:combat", spell='"Blses"')).headline == "Garth casts Blses"


async def test_a_spell_is_cast_by_the_one_character_of_theirs_who_can(ann):
    await ann("/character add name:Odile class:cleric level:5")
    assert (await ann("/cast spell:Hold person on:Shark")).headline.startswith("Odile casts")
    await ann("/character add name:Brin class:mage level:5")
    await ann.refused("/cast spell:Hold person on:Shark", "Who casts Hold person, Odile or Brin?")


async def test_a_known_spell_that_is_only_a_clock_says_so(bob):
    assert "This changes no roll." in await bob("/cast spell:Monster summoning")
    assert "This changes no roll." not in await bob("/cast spell:Haste")


async def test_a_typed_bonus_is_only_for_that_target(ann, dm):
    await dm("/fight add creature:Eel ac:9 hp:9", 1)
    assert "Garth carries no Trident +3" in await ann("/attack target:Shark weapon:trident +3", 1)
    assert "+3" not in await ann("/status")
    await dm("/fight next")
    assert "Trident +3" in await ann.press(await dm("/fight next"), "Attack Shark", 1)
    assert "Trident +3" in await ann("/attack", 1)
    assert "+3" not in await ann("/attack target:Eel", 1)


async def test_the_panel_keeps_a_picked_target_and_aims_no_harm_at_a_friend(table, ann, dm):
    await ann("/character edit character:Garth class:cleric")
    await dm("/fight add creature:Eel ac:9 hp:9", 1)
    panel = await ann.press(table.tracker, "My turn")
    for picks, line in (
        (["Cast Command"], "Command on Shark"),
        (["On Eel", "Cast Hold person"], "Hold person on Eel"),
        (["Cast Bless"], "Bless on the whole party"),
        (["On Vladimir", "Cast Cure light"], "Cure light wounds on Vladimir"),
        (["Cast Command"], "Command on Shark"),
    ):
        for pick in picks:
            await ann.pick(panel, pick)
        assert line in panel
    await dm("/fight remove name:foes")
    await ann.pick(panel, "Cast Hold person")
    assert "Pick whom it is cast on." in panel and "[Cast]" not in panel


async def test_a_refused_fix_offers_no_new_attack(ann, dm):
    card = await ann("/attack target:Shark", 1)
    assert "[Pick" not in await dm.refused(f"/dm fix roll:{card.number} target:Kraken", "no target called")


async def test_where_a_server_has_had_several_campaigns_the_dms_cards_say_which(table, dm):
    assert "Main" not in await dm("/dm time minutes:1") and "Main" not in await dm("/dm erase")
    there = table.server.guild.create_text_channel("there")
    await dm("/campaign new name:Shallows", channel=there)
    assert "Its channels will start again with an empty campaign" in await dm("/dm erase")
    assert "Its channels will play Main" in (prompt := await dm("/dm erase", channel=there))
    assert (await dm.press(prompt, "Erase everything")).headline == "Shallows is erased"
    assert (await dm("/dm erase", channel=there)).headline == "Erase Main?"
    assert "· Main" in await dm("/dm undo", channel=there)


async def test_a_bare_undo_does_not_lock_a_new_dm_out(ann, dm):
    appointment = await dm("/dm setup dm_user:Player1")
    await ann.refused("/dm undo", f"/dm undo roll:{appointment.number}")
    assert "is void" in await ann(f"/dm undo roll:{appointment.number}")


async def test_lowering_hit_points_below_the_wounds_shows_the_result(ann, dm):
    await dm("/damage amount:20 on:Garth")
    assert "-5/15 hp, down" in await dm.upload("name,hp\nGarth,15\n")
    assert "-2/18 hp, down" in await ann("/character edit character:Garth hp:18")


async def test_a_borrower_cannot_end_a_characters_spells_after_the_loan(ann, bob):
    await bob("/character lend character:Vladimir player:Player1")
    await ann("/cast spell:Haste character:Vladimir")
    await bob("/character lend character:Vladimir")
    await ann.refused("/effect remove name:Haste", "Only the DM, or whoever began it")
    assert not (await bob("/effect remove name:Haste")).private


@pytest.mark.parametrize("kind", ["", " kind:combat"])
@pytest.mark.parametrize(("typed", "meant"), [("cure ligth", "Cure light wounds"), ("Hlod", "Hold person")])
async def test_a_slip_in_the_start_of_a_spells_name_is_not_a_new_spell(bob, typed, meant, kind):
    assert "kind" not in await bob.refused(f"/cast spell:{typed}{kind}", f"Did you mean {meant}")


async def test_a_new_spell_may_share_a_word_with_known_ones(bob):
    await bob.refused("/cast spell:Light bolt", "[A new spell]")
    await bob.refused("/cast spell:cure kind:combat", "could be")
    for name in ("Light", "Hold portal", "Cure disease", "Fire shield"):
        card = await bob(f"/cast spell:{name} kind:utility turns:6")
        assert card.headline == f"Vladimir casts {name}" and "Remembered" in card


async def test_what_is_meant_for_somebody_is_never_a_label(bob, dm):
    await dm("/fight add creature:Sahuagin ac:5 hp:9 count:3")
    await dm("/fight add creature:Sahuagin leader ac:5 hp:9")
    lists = ("Garth and Vladimir", "Garth Vladimir", "Garth/Shark", "Sahuagin 1; Sahuagin 2", "me & Gatrh")
    for saying, typed in {
        "Put commas between names.": (*lists, "Sahuagin 1 and 2"),
        "Type party, foes": ("everyone", "all", "enemies", "the whole party", "all of us", "all sharks"),
        "Did you mean Vladimir?": ("Vald",),
        "Sahuagin 1": ("Sha 1",),
        "Did you mean Sahuagin leader": ("sahuagin leeder",),
        "A list takes only names.": ('"Shrak", Sahuagin 1', '"Shrak", "Garth"'),
    }.items():
        for on in typed:
            await bob.refused(f"/cast spell:Bless on:{on}", saying)
            await dm.refused(dm("/effect add name:Bless", on=on), saying)
    for label in ("the door", "Garth's sword", "the door behind Garth", "all the doors", "rope and anchor"):
        await bob.refused(f"/cast spell:Slow on:{label}", "quotation marks")
        assert (await bob(f"/cast spell:Light on:{label}")).headline == f"Vladimir casts Light on {label}"


async def test_a_spell_is_not_spent_on_the_dead(bob, dm):
    await dm("/damage amount:99 on:Shark")
    for spell in ("Hold person", "Magic missile", "Bless", "Power word, kill"):
        await bob.refused(f"/cast spell:{spell} on:Shark", "Shark is dead.")
    assert not (await bob("/cast spell:Slow on:Shark, me")).private
    assert not (await bob("/cast spell:Animate dead kind:utility on:Shark")).private
    await dm("/cast spell:Cure light wounds level:1 on:Shark", 8)


async def test_a_new_name_that_is_like_a_known_one_is_pointed_out(dm):
    for answer, headline in (("Bless", "Bless is on Garth"), ("A new effect", "Blses is on Garth")):
        assert (await dm.press(await dm("/effect add name:Blses on:Garth hit:1"), answer)).headline == headline
    assert "Ink is on Garth" in await dm("/effect add name:Ink on:Garth hit:1")
    assert "If you meant Garth" in await dm.upload("name,class,level\nGatrh,fighter,7")
    assert "If you meant" not in await dm.upload("name,class,level\nGatrh,fighter,7\nGarth,fighter,7\nPip,thief,1")


@pytest.mark.parametrize("marks", ['"{}"', "“{}”", '""{}""', "'{}'"])
async def test_quotation_marks_mean_at_the_prompt_what_they_mean_on_discord(bob, dm, marks):
    card = await bob(f"/cast spell:{marks.format('Blses')} on:{marks.format('Shrak')} kind:combat")
    assert card.headline == "Vladimir casts Blses on Shrak"
    card = await dm(f"/effect add name:{marks.format('Hled')} on:Garth hit:1")
    assert card.headline == "Hled is on Garth" and "If you meant" not in card
