"""Several campaigns in one server."""

import discord
import pytest

from bot import limits
from bot.app.offline import prompt
from bot.cogs.attack.card import AGAIN_BUTTON
from bot.cogs.campaign.campaigns import ERASE_BUTTON, FORGET_BUTTON
from bot.cogs.campaign.history import OLDER_BUTTON
from bot.cogs.fight.announcements import TURN_ATTACK_BUTTON
from bot.cogs.fight.panel import PICK_SPELL_BUTTON
from bot.cogs.foes.cards import SECRETS_BUTTON
from bot.ui.reply import EXPORT_BUTTON
from tests.released.kept import FIXTURES, open_copy
from tests.table import Answer, Person


class Elsewhere:
    """The same server, seen from another channel."""

    def __init__(self, server, channel):
        self._server, self.channel = server, channel

    def __getattr__(self, name):
        return getattr(self._server, name)


def seated(table, channel):
    return [
        Person(table, Elsewhere(table.server, channel), member) for member in (table.server.dm, *table.server.players)
    ]


@pytest.fixture
async def wreck(table):
    """The manager, Player1, Player2 and Player3 in a second channel, whose campaign has Player3 for its DM."""
    people = seated(table, table.server.guild.create_text_channel("the-wreck"))
    await people[0]("/campaign new name:The wreck", dm=table.cy.member)
    return people


async def test_each_has_its_own_party_clock_history_and_dm(table, ann, dm, wreck):
    _, ann_there, _, their_dm = wreck
    await ann("/effect add name:Water breathing turns:1")
    card = await ann("/attack ac:3", 11)
    await ann_there("/character add name:Garth thac0:20 weapon:club")
    assert "Trident" not in await their_dm("/fight start") and "has ended" not in await their_dm("/dm time hours:9")
    for _ in range(3):
        await their_dm("/dm undo")
    await their_dm.refused("/dm undo", "nothing to undo")
    assert "10 minutes left" in await ann("/status") and "void" not in card
    await table.cy.refused("/dm undo", "Only the DM")


async def test_a_role_can_be_the_dm_and_the_dm_can_be_changed(table, dm):
    role = table.server.guild.create_role("Referee")
    table.env.backend.get_guild(table.server.guild.id).members[table.bob.id].role_ids.append(role.id)
    assert "Its DM is @Referee" in await dm("/campaign new name:Deep", dm=role)
    assert "dm_user none → @Player1" in await table.bob("/dm setup dm_user:Player1 no_dm_role:true")
    await table.bob.refused("/dm setup", "Only the DM")
    assert "now called Deeper" in await table.ann("/campaign rename name:Deeper")


async def test_a_thread_follows_its_parent_unless_it_is_set(table, ann, wreck):
    await wreck[1]("/character add name:Hedda thac0:20")
    parent = wreck[0].server.channel
    await table.env.bot.get_channel(parent.id).create_thread(name="aside", type=discord.ChannelType.public_thread)
    manager, player, *_ = seated(table, parent.threads[0])
    assert "Hedda" in await player("/party")
    await manager("/campaign use name:main")
    assert "Garth" in await player("/party") and "Hedda" in await wreck[1]("/party")
    listing = await player("/campaign list")
    assert "Main (here)" in listing and "The wreck\n" in listing


async def test_a_button_acts_on_the_campaign_that_posted_it(table, ann, dm, wreck):
    card = await ann("/attack ac:3", 11)
    await dm("/campaign use name:wreck")
    await table.restart()
    assert "2 of 32" in await ann.press(card, "Again", 11) and "Nobody yet" in await ann("/party")
    await table.cy.refused(table.cy.press(card, "Undo"), "Only the DM")


async def test_an_upgraded_servers_data_and_buttons_belong_to_its_first_campaign(tmp_path):
    async with open_copy(FIXTURES / "format-1.db", tmp_path) as table:
        manager, *_ = seated(table, table.server.guild.create_text_channel("new"))
        await manager("/campaign new name:Second")
        view = discord.ui.View().add_item(discord.ui.Button(label="Old", custom_id="sl:secrets:6"))
        view.stop()
        message = await table.env.bot.get_channel(manager.server.channel.id).send(view=view)
        assert "Kraken" in await manager.press(message, "Old") and "Nobody yet" in await manager("/party")


async def test_erasing_one_campaign_leaves_the_others_where_they_are(table, ann, dm, wreck):
    await wreck[1]("/character add name:Hedda thac0:20")
    prompt = await dm("/dm erase")
    assert "other campaign" in prompt and "other campaign" in await dm.press(prompt, "Erase everything")
    assert "Nobody yet" in await ann("/party") and "Hedda" in await wreck[1]("/party")


async def test_bad_campaign_commands(table, ann, dm, wreck, fight, monkeypatch):
    manager, player, _, their_dm = wreck
    for line in ("/campaign new name:Mine", "/campaign use name:Main"):
        await their_dm.refused(line, "Manage Server")
    for line in ("/campaign new name:Mine", "/campaign use name:wreck"):
        await dm.refused(line, "A fight is running")
    await player.refused("/campaign rename name:Mine", "Only the DM")
    await manager.refused("/campaign new name:thewreck", "already has a campaign called The wreck")
    await their_dm.refused("/campaign rename name:main", "already has")
    await manager.refused("/campaign use name:The wreck", "already plays")
    await manager.refused("/campaign use name:Mian", "Did you mean Main")
    monkeypatch.setattr(limits, "CAMPAIGNS", 2)
    await manager.refused("/campaign new name:Third", "at most 2")


def evening(mark):
    """Everything that can be named has the mark in its name."""
    return [
        f"/character add name:{mark}Hero class:cleric level:5 ac:5 hp:30 weapon:spear player:Player1",
        f"/character weapon character:{mark}Hero weapon:{mark}Blade speed:2 kind:pierce damage:1d6",
        f"/fight add creature:{mark}Lurker ac:4 hp:9 encounter:{mark}Ambush",
        f"/fight start name:{mark}Fight",
        f"/fight add creature:{mark}Beast ac:5 hp:900 thac0:15 damage:1d4 count:2",
        f"/effect add name:{mark}Glow on:party hit:1",
        f"/cast spell:{mark}Chant kind:combat rounds:50",
        f"/attack character:{mark}Hero target:{mark}Beast 1",
        *["/fight next"] * 6,
        *("/party", "/history", f"/status character:{mark}Hero", "/dm erase", "/forget"),
    ]


def values_for(option, foreign):
    """What to type so that an option reaches for the other campaign's things."""
    if option.get("choices"):
        return [option["choices"][0]["value"]]
    if option["type"] == discord.AppCommandOptionType.string.value:
        return foreign if option.get("autocomplete") else ["1"]
    return {4: [2], 5: [True]}.get(option["type"], [])


async def stored_in_the_first_campaign(table):
    tables = ("records", "entries", "shares", "trackers", "members", "drafts")
    rows = [await table.sql(f"SELECT * FROM {name} WHERE campaign_id = 1") for name in tables]
    return [*rows, await table.sql("SELECT number, summary, voided_by, payload FROM actions WHERE campaign_id = 1")]


async def disguise_what_they_typed(table):
    """A command may make something in the second campaign under a name of the first, which is no leak."""
    for name, columns in {"records": "data origin", "actions": "summary payload", "entries": "value"}.items():
        changes = ", ".join(f"{column} = replace({column}, 'Zz', 'Yy')" for column in columns.split())
        await table.sql(f"UPDATE {name} SET {changes} WHERE campaign_id = 2")


def route_of(control):
    return control.custom_id.split(":")[1].partition("@")[0]


async def use_every_control(table, person, channel, *, sparing=()):
    """A control may redraw its own message, so each is looked for afresh."""
    answers = []
    for posted in channel.history(viewer=person.member)[::-1]:
        for route in dict.fromkeys(route_of(control) for control in prompt.controls(posted)):
            shown = [message for message in channel.history(viewer=person.member) if message.id == posted.id]
            controls = [each for message in shown for each in prompt.controls(message) if route_of(each) == route]
            if route in sparing or not controls:
                continue
            if isinstance(control := controls[0], discord.Button):
                result = await person.member.click(shown[0], custom_id=control.custom_id)
            else:
                choice = next((option for option in control.options if option.default), control.options[-1])
                result = await person.member.select(shown[0], [choice.value], custom_id=control.custom_id)
            answers.append((route, Answer(table, result)))
    return answers


async def test_nothing_crosses_between_campaigns(table, dm, wreck, few_plays):
    """The second campaign's DM tries every command, suggestion and button, reaching for the first campaign's things."""
    their_dm = wreck[3]
    for person, mark in ((dm, "Zz"), (their_dm, "Qq")):
        for line in evening(mark):
            assert "went wrong" not in await person(line)
    await table.store.flush()
    before, seen = await stored_in_the_first_campaign(table), []
    foreign = ["Zz", "ZzHero", "ZzBeast", "ZzBlade", "ZzAmbush", "ZzFight", "ZzGlow", "ZzChant"]
    channel = their_dm.server.channel
    panel = await their_dm.press([m for m in channel.history() if "[DM]" in table.text_of(m)][-1], "My turn")
    await their_dm.pick(panel, "Play QqHero")
    pressed = await use_every_control(table, their_dm, channel, sparing=(ERASE_BUTTON, FORGET_BUTTON))
    seen += [answer.text for _, answer in pressed]
    assert {AGAIN_BUTTON, TURN_ATTACK_BUTTON, SECRETS_BUTTON, OLDER_BUTTON, PICK_SPELL_BUTTON, EXPORT_BUTTON} <= dict(
        pressed
    ).keys()
    commands = sorted(table.server.commands().items(), key=lambda item: item[0] in ("fight end", "dm undo"))
    for command, options in commands:
        required = {name: values_for(option, foreign)[0] for name, option in options.items() if option.get("required")}
        attempts = [required] + [
            required | {name: value} for name, o in options.items() for value in values_for(o, foreign)
        ]
        for attempt in attempts if command != "dm setup" else attempts[:4]:
            answer = Answer(table, await their_dm.member.slash(channel, command, **attempt))
            typed = [value for value in attempt.values() if value in foreign]
            seen += [] if typed or not answer.messages else [answer.text, *map(str, (await answer.files()).values())]
            assert "went wrong" not in answer, (command, attempt)
            await disguise_what_they_typed(table)
            assert [name for name in foreign[1:] if name in answer and name not in typed] == [], (command, attempt)
        for name in (name for name, option in options.items() if option.get("autocomplete")):
            seen += await their_dm.suggested(command, name)
    assert "Qq" in "".join(seen) and "Zz" not in "".join(seen)

    # In the first campaign's channel they are only a player, with no character.
    visitor = table.cy
    tried = await use_every_control(table, visitor, table.server.channel)
    for command, options in commands:
        if command != "dm recap" and command.startswith(
            ("dm ", "fight add", "fight edit", "fight prepared", "fight start", "fight end", "campaign re")
        ):
            required = {name: values_for(o, foreign)[0] for name, o in options.items() if o.get("required")}
            assert "Only the DM" in Answer(
                table, await visitor.member.slash(table.server.channel, command, **required)
            ), command
    assert not any("900" in answer or "ZzLurker" in answer for _, answer in tried)
    assert await stored_in_the_first_campaign(table) == before


async def test_a_fight_does_not_come_back_to_a_channel_that_plays_another_campaign(table, fight, dm):
    await dm("/fight end")
    await dm("/campaign new name:Salvage")
    elsewhere, *_ = seated(table, table.server.guild.create_text_channel("tavern"))
    await elsewhere.refused("/dm undo", "now plays Salvage")
