"""How many a spell reaches, by /cast and on the panel, and what is settled before a spell is spent."""

import discord
import pytest

from bot.app.offline import prompt

pytestmark = pytest.mark.usefixtures("fight")


@pytest.fixture
async def priest(table, fight):
    await table.cy("/character add name:Ysolde class:cleric level:5 ac:5 hp:30 weapon:spear", 1)
    return table.cy


@pytest.fixture
async def sahuagin(dm, fight):
    await dm("/fight add creature:14 sahuagin hp:10")


def target_menu(panel):
    menus = (each for each in prompt.controls(panel.message) if isinstance(each, discord.SelectMenu))
    return next(menu for menu in menus if menu.custom_id.startswith("sl:whom:"))


def offered(panel):
    return [option.label.partition(" (")[0].removeprefix("On ") for option in target_menu(panel).options]


def ticked(panel):
    return [name for name, option in zip(offered(panel), target_menu(panel).options, strict=True) if option.default]


async def tick(person, panel, *names):
    menu = target_menu(panel)
    values = [menu.options[offered(panel).index(name)].value for name in names]
    await person.member.select(panel.message, values, custom_id=menu.custom_id)
    assert all(len(control.custom_id) <= 100 for control in prompt.controls(panel.message))


async def panel_with(table, person, spell):
    panel = await person.press(table.tracker, "My turn")
    await person.pick(panel, f"Cast {spell}")
    return panel


async def test_a_cure_on_the_party_is_refused_whoever_types_it(table, dm, priest):
    await dm("/damage amount:5 on:party")
    await priest.refused("/cast spell:cure light wounds on:party", "reaches one")
    await dm.refused("/cast spell:cure light wounds on:party character:Ysolde", "reaches one")
    await dm("/cast spell:cure light wounds on:party", 3)
    assert [await table.stored(name, "wounds") for name in ("Garth", "Vladimir", "Ysolde")] == [2, 2, 2]


@pytest.mark.parametrize(
    ("caster", "spell", "most"),
    [
        ("cy", "command", 1),
        ("cy", "hold person", 3),
        ("bob", "hold person", 4),
        ("bob", "slow", 5),
        ("bob", "magic missile", 3),
        ("bob", "magic missile level:7", 4),
    ],
)
async def test_one_name_too_many_is_refused_with_the_number(table, priest, sahuagin, caster, spell, most):
    person, names = getattr(table, caster), [f"Sahuagin {number}" for number in range(1, most + 2)]
    await person.refused(f"/cast spell:{spell} on:{', '.join(names)}", f"reaches {'one' if most == 1 else most}")
    assert not (await person(f"/cast spell:{spell} on:{', '.join(names[:-1])}")).private


async def test_shield_is_for_its_caster_alone(table, bob):
    await bob.refused("/cast spell:shield on:Garth", "only its caster")
    assert offered(await panel_with(table, bob, "Shield")) == ["Vladimir"]


@pytest.mark.parametrize(("die", "says"), [(1, "Sahuagin 1 falls asleep"), (4, "Sahuagin 1-4 fall asleep")])
async def test_sleep_on_14_sahuagin_puts_1_to_4_to_sleep(table, bob, sahuagin, die, says):
    card = await bob("/cast spell:sleep on:sahuagin", die)
    assert says in card and f"Sahuagin {die + 1}-14 are not affected" in card
    assert "1d4" not in card and "hit dice" not in card
    assert f"{die} (cannot act, helpless)" in table.board


async def test_sleeps_dice_are_shown_when_no_target_is_hidden(ann, dm):
    await ann("/character edit character:Garth level:3")
    assert "Rolled 2 on 1d4 for those of up to 3 hit dice" in await dm("/cast spell:sleep level:1 on:Garth", 2)


@pytest.mark.parametrize("on", ["myslef", "evryone", "entire party", "Garth the fighter", "#2", "the door"])
async def test_text_that_names_nobody_spends_nothing(priest, on):
    await priest.refused(f"/cast spell:bless on:{on}", "quotation marks")


async def test_a_label_needs_quotation_marks_only_for_a_spell_that_is_resolved(table, bob, priest):
    await priest("/cast spell:bless", on='"the crew"')
    assert "Bless on the crew" in table.board
    assert (await bob("/cast spell:knock on:the door")).headline == "Vladimir casts Knock on the door"


async def test_only_the_dm_hinders_anothers_character(table, bob, dm):
    for spell in ("slow", "sleep", "hold person"):
        await bob.refused(f"/cast spell:{spell} on:Shark, Garth", "Only the DM")
    assert offered(await panel_with(table, bob, "Slow")) == ["all the foes", "Shark", "Vladimir"]
    await bob("/cast spell:slow on:me")
    await dm("/cast spell:slow on:Garth character:Vladimir")
    assert "Slow on Vladimir" in table.board and "Slow on Garth" in table.board


async def test_a_cure_that_would_heal_nobody_is_not_spent(dm, priest):
    await priest.refused("/cast spell:cure light wounds", "nothing to heal on Ysolde")
    await dm.refused("/cast spell:cure light wounds", "Name them with the on option")


@pytest.mark.parametrize(("answer", "wounds"), [("Shark", 6), ("Nobody", 0)])
async def test_a_spell_with_no_target_asks_while_there_are_foes(table, bob, answer, wounds):
    asked = await bob.refused("/cast spell:magic missile", "[Shark] [All the foes] [Nobody]")
    assert "3 missiles" in await bob.press(asked, answer, 1, 1, 1)
    assert await table.stored("Shark", "wounds") == wounds


async def test_the_panel_casts_on_all_that_its_menu_shows(table, priest, sahuagin):
    panel = await panel_with(table, priest, "Hold person")
    assert target_menu(panel).max_values == 3 and "all the foes" not in offered(panel)
    await tick(priest, panel, "Sahuagin 2", "Sahuagin 9", "Sahuagin 14")
    await table.restart()
    assert ticked(panel) == ["Sahuagin 2", "Sahuagin 9", "Sahuagin 14"]
    card = await priest.press(panel, "Cast", 1, 1, 1)
    assert card.headline == "Ysolde casts Hold person on Sahuagin 2, 9, 14" and "for 3 targets" in card


async def test_another_spell_keeps_as_many_targets_as_it_reaches(table, bob, sahuagin):
    panel = await panel_with(table, bob, "Slow")
    await tick(bob, panel, *(f"Sahuagin {number}" for number in range(3, 8)))
    await bob.pick(panel, "Cast Magic missile")
    assert ticked(panel) == ["Sahuagin 3", "Sahuagin 4", "Sahuagin 5"]
    await bob.pick(panel, "With ")
    assert ticked(panel) == ["At Sahuagin 3"] and target_menu(panel).max_values == 1


async def test_a_side_and_single_targets_take_each_others_place(table, priest):
    panel = await panel_with(table, priest, "Bless")
    await tick(priest, panel, "the whole party", "Garth")
    assert ticked(panel) == ["Garth"]
    await tick(priest, panel, "the whole party", "Garth")
    assert ticked(panel) == ["the whole party"]


async def test_targets_stay_picked_from_page_to_page(table, bob, dm):
    await dm("/fight add creature:40 sahuagin hp:10")
    panel = await panel_with(table, bob, "Slow")
    await tick(bob, panel, "Sahuagin 2", "Sahuagin 3", offered(panel)[-1])
    await tick(bob, panel, *ticked(panel), "Sahuagin 39")
    assert (await bob.press(panel, "Cast")).headline == "Vladimir casts Slow on Sahuagin 2, 3, 39"
