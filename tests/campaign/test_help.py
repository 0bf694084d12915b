"""Every command that /help or a card suggests works when it is typed as shown."""

import re
from typing import get_args

import pytest

from bot.app.offline import session
from bot.cogs.campaign.settings import Topic


@pytest.fixture(params=["new campaign", "offline table"])
async def place(request, table):
    if request.param == "offline table":
        await session.lay_table(table.server, table.dice.script)


def commands_in(answer):
    found = re.findall(r"`(/[^`]+)`|<(/[a-z ]+):\d+>", answer.message.embeds[0].description)
    return [example or mention for example, mention in found]


async def follow(table, topic):
    """Types each whole command in order. A refusal is private and is not a card."""
    commands = commands_in(await table.ann(f"/help topic:{topic}"))
    for command in commands:
        if ":" not in command:
            assert command.removeprefix("/") in table.server.commands()
            continue
        answer = await (table.dm if command.startswith("/dm ") else table.ann)(command)
        assert answer.message.embeds and not answer.private, (command, answer)
    return commands


@pytest.mark.parametrize("topic", [topic for topic in get_args(Topic) if topic != "rules"])
async def test_a_topic_works_as_shown(table, place, topic):
    assert await follow(table, topic)


async def test_the_topics_work_one_after_another(table, place):
    for topic in get_args(Topic):
        await follow(table, topic)
    assert re.search(r"Marina (hits|misses) AC 3", table.seen_by(table.ann))


async def test_an_empty_party_says_how_to_start(table):
    (command,) = commands_in(await table.ann("/party"))
    welcome = await table.ann(command)
    hint = welcome.message.embeds[0].footer.text.partition("for example, ")[2]
    assert (await table.ann(hint, 1)).headline == "Marina misses AC 3"


async def test_the_dms_page_opens_with_five_commands_and_teaches_one_way_to_do_each_thing(dm):
    commands = commands_in(await dm("/help topic:dm"))
    assert commands[:5] == ["/fight start", "/fight add", "/dm undo", "/fight end", "/dm recap"]
    assert {"/damage", "/heal", "/effect remove"} <= set(commands) and not {"/dm hp", "/dm dispel"} & set(commands)
