"""Channels that are deleted or closed, and trackers that Discord will not edit."""

import math
import time

import pytest

from tests.loopback import payloads
from tests.loopback.discord_server import HANG, RESET, reply
from tests.loopback.payloads import DM, PRIVATE_THREAD, THREAD, VOICE, elsewhere, text_of
from tests.loopback.process import until

pytestmark = pytest.mark.asyncio(loop_scope="module")

VIEW_CHANNEL, SEND_MESSAGES, EMBED_LINKS = 1 << 10, 1 << 11, 1 << 14


def without(place, permission):
    return place | {"app_permissions": str(int(place["app_permissions"]) & ~permission)}


def rate_limit(seconds, code=0, **more):
    return lambda: reply({"code": code, "retry_after": seconds, "global": False} | more, 429, Via="1.1 google")


async def wound_garth(server, **where):
    return await server.ask("damage", user=DM, on="Garth", amount="1", **where)


@pytest.mark.parametrize("news", ["CHANNEL_DELETE", "THREAD_DELETE", "10003"])
async def test_a_deleted_channel_ends_its_fight_and_no_other(server, news):
    place, other = elsewhere(server.id, 2, THREAD if news == "THREAD_DELETE" else 0), elsewhere(server.id, 3)
    await server.discord.announce("THREAD_CREATE" if news == "THREAD_DELETE" else "CHANNEL_CREATE", place["channel"])
    await server.start_fight(place)
    await server.start_fight(other)
    server.discord.spoil(f"/channels/{place['channel_id']}/", (404, 10003), times=math.inf)
    if news == "10003":
        await wound_garth(server)
    else:
        await server.discord.announce(news, place["channel"])
    await until(lambda: server.fights() == 1)
    assert "because its channel was deleted" in (await server.ask("history")).text
    assert "Round 1" in (await server.ask("fight show", changes=other)).text
    await server.ask("character add", name="Danica", thac0=15, weapon="trident")
    assert len(server.stored("id", "records", "kind = 'seat'")) == 3


async def test_a_deleted_channel_ends_the_fight_of_a_second_campaign(server):
    place = elsewhere(server.id, 2)
    await server.discord.announce("CHANNEL_CREATE", place["channel"])
    await server.ask("campaign new", user=DM, name="Tuesdays", changes=place)
    await server.start_fight(place)
    await server.discord.announce("CHANNEL_DELETE", place["channel"])
    await until(lambda: server.fights() == 0)


@pytest.mark.parametrize(
    ("kind", "refusal", "says"),
    [
        (THREAD, (403, 160005), "is locked"),
        (THREAD, (400, 50083), "is archived"),
        (PRIVATE_THREAD, (403, 50001), "is a private thread that I am not in"),
        (VOICE, (403, 50001), "I need Connect in"),
    ],
)
async def test_the_true_obstacle_is_named_once_and_again_if_it_returns(server, kind, refusal, says):
    place = elsewhere(server.id, 2, kind)
    await server.start_fight(place)
    for _ in range(2):
        obstacle = server.discord.spoil(f"/channels/{place['channel_id']}/", refusal, times=math.inf)
        first = await wound_garth(server, changes=place)
        await until(lambda first=first: "cannot keep the tracker" in first.text)
        second = await wound_garth(server, changes=place)
        await server.quiet()
        assert says in first.text and "Send Messages" not in first.text and "tracker" not in second.text
        assert obstacle.met == 2
        obstacle.times = 0
        server.discord.edits.clear()
        await wound_garth(server, changes=place)
        await until(lambda: server.discord.edits)
        await server.quiet()


async def test_among_25_fights_only_changed_trackers_are_edited_and_only_the_dm_is_warned(server):
    discord, places = server.discord, [elsewhere(server.id, 2 + number, THREAD) for number in range(25)]
    trackers = [await server.start_fight(place) for place in places]
    locked = discord.spoil(f"/channels/{places[0]['channel_id']}/", (403, 160005), times=math.inf)
    await server.quiet()
    discord.edits.clear()
    await server.ask("fight add", user=DM, creature="Shark", changes=places[7])
    await until(lambda: discord.edits)
    await server.quiet()
    assert [edit["id"] for edit in discord.edits] == [trackers[7]["id"]] and locked.met == 0
    # Garth is in all of them.
    discord.edits.clear()
    renamed = await server.ask("character edit", character="Garth", name="Gareth", changes=places[7])
    await until(lambda: len(discord.edits) == 24)
    await server.quiet()
    assert locked.met == 1 and "tracker" not in renamed.text
    wounded = await server.ask("damage", user=DM, on="Gareth", amount="1", changes=places[7])
    await until(lambda: f"<#{places[0]['channel_id']}> is locked" in wounded.text)


@pytest.mark.parametrize(
    "trouble",
    [(429, 30046), rate_limit(0.01, 30046), rate_limit(3000, 30046), HANG, rate_limit(3000, **{"global": True})],
    ids=["30046", "30046 and a short wait", "30046 and a long wait", "a hang", "a global limit"],
)
async def test_a_tracker_that_cannot_be_edited_is_posted_afresh(server, trouble):
    discord, old = server.discord, await server.start_fight()
    discord.spoil(f"PATCH .*/{old['id']}", trouble, times=math.inf)
    await server.ask("fight add", user=DM, creature="Shark")
    await until(lambda: old["id"] in discord.deleted)
    _, new = server.trackers(server.id + 1)
    assert "Shark" in text_of(new)
    await wound_garth(server)
    await until(lambda: discord.edits)
    assert discord.edits[0]["id"] == new["id"]


async def test_a_tracker_whose_post_was_cut_off_is_posted_once(server):
    cut = server.discord.spoil("POST .*/channels/", RESET, taken=True)
    await server.start_fight()
    assert cut.met and len(server.trackers(server.id + 1)) == 1


async def test_the_dm_role_is_seen_in_a_server_that_is_not_in_the_cache(server):
    unknown, role = payloads.guild_id(500), 77
    there = elsewhere(unknown, 1) | {"guild_id": str(unknown)}
    data = payloads.command("dm setup", {"dm_role": str(role)}, None)
    data["options"][0]["options"][0]["type"] = 8
    data["resolved"] = {"roles": {str(role): {"id": str(role), "name": "Referees", "permissions": "0"}}}
    await server.ask("dm setup", user=DM, changes=there | {"data": data})
    server.discord.spoil(f"/channels/{unknown + 1}/", (403, 50001), times=math.inf)
    assert "Only the DM" in (await server.ask("fight start", changes=there | payloads.with_roles(5, 78))).text
    started = await server.ask("fight start", changes=there | payloads.with_roles(5, role))
    await until(lambda: "I am not a member" in started.text)
    assert "Round 1" in started.text


@pytest.mark.parametrize(
    ("permission", "name"),
    [(VIEW_CHANNEL, "View Channel"), (SEND_MESSAGES, "Send Messages"), (EMBED_LINKS, "Embed Links")],
)
async def test_nothing_is_posted_where_the_bots_permissions_rule_it_out(server, permission, name):
    closed = without(elsewhere(server.id, 2), permission)
    asked = server.discord.spoil(f"/channels/{closed['channel_id']}/", (403, 50013), times=math.inf)
    started = await server.ask("fight start", user=DM, changes=closed)
    await wound_garth(server, changes=closed)
    await server.quiet()
    assert asked.met == 0 and f"I need {name} in <#{closed['channel_id']}>" in started.text


async def test_a_channel_that_is_hidden_in_mid_fight_is_left_alone_until_it_is_shown(server):
    discord, place = server.discord, elsewhere(server.id, 2)
    await server.start_fight(place)
    await server.ask("attack", ac=3, die=11, changes=place)
    await server.quiet()
    hidden = {"permission_overwrites": [{"id": str(server.id), "type": 0, "allow": "0", "deny": str(VIEW_CHANNEL)}]}
    await discord.announce("CHANNEL_CREATE", place["channel"] | hidden)
    asked = discord.spoil(f"/channels/{place['channel_id']}/", times=math.inf)
    undone = await server.ask("dm undo", user=DM, changes=without(place, VIEW_CHANNEL))
    await server.ask("damage", user=DM, on="Garth", amount="2")
    await server.quiet()
    assert asked.met == 0 and "cannot mark the old card. I need View Channel" in undone.text
    discord.edits.clear()
    await wound_garth(server, changes=without(place, SEND_MESSAGES))
    await until(lambda: discord.edits)


@pytest.mark.parametrize("refusal", [(403, 160005), (403, 50083)])
async def test_a_locked_thread_that_refuses_the_answer_is_named_in_a_direct_message(server, refusal):
    discord, place = server.discord, elsewhere(server.id, 2, THREAD)
    place["channel"]["thread_metadata"]["locked"] = True
    discord.spoil("/callback", refusal, times=math.inf)
    asked = discord.spoil(f"/channels/{place['channel_id']}/", refusal, times=math.inf)
    await server.send("attack", ac=3, die=11, changes=place)
    await until(lambda: discord.direct)
    await server.send("status", changes=place)
    await until(lambda: len(discord.direct) == 2)
    await server.quiet()
    card, notice = map(text_of, discord.direct)
    assert f"<#{place['channel_id']}> is locked" in notice and notice in card and "1 of 32" in card
    assert asked.met == 0


async def test_a_short_ration_of_edits_is_waited_out(server):
    discord, tracker = server.discord, await server.start_fight()
    rationed = discord.spoil(f"PATCH .*/{tracker['id']}", rate_limit(0.05, 30046))
    await wound_garth(server)
    await server.quiet()
    assert rationed.met and discord.edits[-1]["id"] == tracker["id"] and server.trackers(server.id + 1) == [tracker]


async def test_the_edit_after_one_that_empties_its_bucket_waits_for_the_refill(server):
    discord, tracker, emptied_at = server.discord, await server.start_fight(), []

    def the_last_of_its_bucket():
        emptied_at.append(time.monotonic())
        return reply(discord.edits[-1], **{"X-Ratelimit-Remaining": "0", "X-Ratelimit-Reset-After": "0.3"})

    await server.quiet()
    discord.edits.clear()
    discord.spoil(f"PATCH .*/{tracker['id']}", the_last_of_its_bucket, taken=True)
    for _ in range(2):
        await wound_garth(server)
        await server.quiet()
    assert len(discord.edits) == 2 and time.monotonic() - emptied_at[0] >= 0.3
