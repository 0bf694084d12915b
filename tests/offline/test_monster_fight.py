"""A whole fight against creatures with powers, played by taps in Chromium."""

import os

import pytest
from playwright.async_api import expect

from bot.app.offline import prompt
from tests.browser import browser_tab, find_chromium, settle
from tests.table import parts_of

pytestmark = pytest.mark.skipif(not (find_chromium() or os.environ.get("CI")), reason="needs Chromium")

FRONT = {"Garth": "fighter", "Rufus": "ranger", "Hedda": "paladin", "Odile": "cleric"}
REAR = {"Vladimir": "mage", "Yoobiko": "thief"}
FOES = ("Aquatic troll hp:36", "Giant octopus hp:20", "Lacedon count:2 hp:6", "Sahuagin priestess hp:8 rank:rear")
MOST_TAPS = 60


async def lay_the_table(dm):
    for name, calling in (FRONT | REAR).items():
        weapon = "trident" if name in FRONT else "light crossbow"
        figures = "level:9 ac:6 hp:60 strength:18/00 style:superior"
        assert not (await dm(f"/character add name:{name} class:{calling} {figures} weapon:{weapon}")).private
    await dm(f"/character position character:{', '.join(REAR)} rank:rear")
    for foes in FOES:
        await dm(f"/fight add creature:{foes} encounter:The wreck")
    # The foes win the initiative, so that each has acted before it falls.
    await dm("/fight start name:The wreck", *[1] * 6, *[10] * 4)


def latest_call(table, answered):
    """An offer of a morale check follows the call, so one that has been `answered` is passed over."""
    parts = (parts_of(message)[-1] for message in reversed(table.server.channel.history()))
    return next(part for part in parts if not part.embeds and part.components and part.id not in answered)


async def test_six_characters_fight_four_kinds_of_monster_with_no_typed_command(table, dm):
    await lay_the_table(dm)
    ((start,),) = await table.sql("SELECT max(number) FROM actions")
    async with (
        table.env.preview(table.server.channel, viewers=[dm.member], layout="channel") as page,
        browser_tab(900, 900) as tab,
    ):
        await tab.goto(page.url)
        channel = tab.locator("#channel-message-list")

        async def tap(control):
            await settle(tab)
            await control.last.click()
            await settle(tab)
            await table.env.settle()

        taps, has_cast, answered = 0, False, set()
        while "No foes are left" not in (call := latest_call(table, answered)).content:
            labels, taps = [control.label for control in prompt.controls(call)], taps + 1
            assert taps <= MOST_TAPS, table.board
            if "priestess** is up" in call.content and not has_cast:
                # Her spells are a secret, so they are on the DM's panel and not on the call.
                await tap(channel.get_by_role("button", name="My turn"))
                await tap(channel.get_by_text("Cast a spell"))
                await tap(tab.get_by_role("option", name="Cast Hold person"))
                await tap(channel.get_by_role("button", name="Cast", exact=True))
                has_cast = True
            else:
                await tap(channel.get_by_role("button", name=labels[0], exact=True))
                answered |= {call.id} if labels == ["Morale"] else set()
        await expect(channel).to_contain_text("No foes are left")
    assert await table.sql("SELECT count(*) FROM actions WHERE number > ?", start) == [(taps,)]
    seen = table.seen_by(table.ann)
    powers = ("poison save", "is Grabbed", "from Grabbed", "troll regenerates", "priestess casts Hold person")
    assert [words for words in powers if words not in seen] == []
    assert [await table.stored(name, "wounds") for name in REAR] == [0, 0]
