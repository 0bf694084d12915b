"""A public application, which anyone can add to a server of theirs."""

import asyncio
import signal

import pytest

from tests.loopback import payloads
from tests.loopback.payloads import DM, PLAYER
from tests.loopback.process import add_garth, query, until
from tests.process.test_erasing import erase_first_server

OWNER, TEAMMATE, INVITED = 200, 201, 202
REFUSED = "only servers where its host is a member"


@pytest.fixture(autouse=True)
def public(discord):
    discord.application |= {"bot_public": True, "owner": payloads.user(OWNER)}


def servers_with_data(bot):
    stored = query(bot.database, "SELECT guild_id FROM campaigns WHERE guild_id > 0")
    return sorted(bot.discord.guild_ids.index(guild) for (guild,) in stored)


async def test_a_strangers_server_is_refused_on_every_way_in_for_one_check(idle, discord):
    await idle.start()
    discord.asked.clear()
    sent = [await discord.send("roll", dice="1d6") for _ in range(20)]
    sent += [await discord.send(command, user=DM) for command in ("fight start", "fight rehearse", "dm import")]
    for custom_id in ("sl:paste", "sl:party:1", "sl:answer:1:0", f"sl:forget:{PLAYER}"):
        row = {"type": 1, "components": [{"type": 2, "style": 1, "label": "Press", "custom_id": custom_id}]}
        sent.append(await discord.press(payloads.message(5, "1", {"components": [row]}), "Press"))
    text = {"type": 18, "component": {"type": 4, "custom_id": "text", "value": "Garth 11"}}
    form = {"custom_id": "sl:paste", "components": [text]}
    sent.append(await discord.send("dm import", user=DM, changes={"type": 5, "data": form}))
    sent.append(await discord.import_file("party.csv", b"name,thac0\nIlse,15", server=0))
    for exchange in sent:
        await exchange.done()
        assert REFUSED in exchange.text and exchange.private and len(exchange.messages) == 1
    assert (await discord.ask("character add", weapon="tri", focused="weapon")).callback["data"]["choices"] == []
    assert discord.asked == ["application", OWNER]
    assert query(idle.database, "SELECT * FROM campaigns") == []

    assert "Garth" in (await add_garth(discord, user=OWNER)).text
    assert (await discord.ask("character add", weapon="tri", focused="weapon")).callback["data"]["choices"]


async def test_the_owners_server_rolls_in_two_commands_and_goes_on_without_them(idle, discord):
    discord.add_member(0, OWNER)
    await idle.start()
    discord.asked.clear()
    await add_garth(discord)
    await discord.ask("attack", ac=3)
    assert discord.asked == ["application", OWNER]
    await idle.stop(signal.SIGKILL)
    discord.members.clear()
    await idle.start()
    discord.asked.clear()
    await discord.ask("attack", ac=3)
    assert len(idle.rolls()) == 2 and discord.asked == []


async def test_the_application_is_judged_as_it_now_stands(idle, discord):
    discord.application["bot_public"] = False
    await idle.start()
    await add_garth(discord)
    assert OWNER not in discord.asked
    members = [
        {"user": payloads.user(user), "membership_state": state, "team_id": "9", "role": "developer"}
        for user, state in ((OWNER, 2), (TEAMMATE, 2), (INVITED, 1))
    ]
    team = {"id": "9", "name": "Crew", "icon": None, "owner_user_id": str(OWNER), "members": members}
    discord.application |= {"bot_public": True, "owner": payloads.user(9), "team": team}
    discord.add_member(2, TEAMMATE)
    discord.add_member(3, INVITED)
    for server in (1, 2, 3):
        await add_garth(discord, server=server)
    assert servers_with_data(idle) == [0, 2]


async def test_when_discord_cannot_say_the_next_command_asks_again(idle, discord):
    discord.add_member(0, OWNER)
    await idle.start()
    for request in ("GET .*/applications/@me", "GET .*/members/"):
        discord.spoil(request, (503, 0))
        unsure = await add_garth(discord)
        assert "could not say" in unsure.text and unsure.private and servers_with_data(idle) == []
    slow = discord.spoil("GET .*/members/", after=asyncio.Event())
    waiting = await discord.send("character add", name="Garth", thac0=14)
    await until(lambda: waiting.callback)
    slow.after.set()
    assert waiting.callback["type"] == 5 and "Garth" in (await waiting.done()).text
    assert servers_with_data(idle) == [0]


async def test_a_server_without_the_bot_costs_one_refused_request(idle, discord):
    await idle.start()
    barred = discord.spoil("GET .*/members/", (403, 50001), times=9)
    for _ in range(3):
        assert "but not the bot" in (await add_garth(discord)).text
    assert barred.met == 1


async def test_an_open_bot_serves_everyone_and_asks_nothing(idle, discord):
    await idle.start(SEALEGS_OPEN="true")
    discord.asked.clear()
    await add_garth(discord)
    assert servers_with_data(idle) == [0] and discord.asked == []


async def test_a_strangers_server_is_refused_once_the_host_has_erased_it(hurried, discord):
    discord.add_member(0, OWNER)
    await hurried.start()
    await add_garth(discord)
    discord.members.clear()
    await erase_first_server(hurried)
    async with asyncio.timeout(30):
        while REFUSED not in (await discord.ask("party")).text:
            pass
    assert REFUSED in (await add_garth(discord)).text and servers_with_data(hurried) == []
