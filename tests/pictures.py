"""`make pictures`: plays a short evening, and photographs its cards in simcord's page at a phone's width.

With `--all` it takes every card, for looking over, and not only those that the manual shows. Names after the folder
choose among them.
"""

import asyncio
import re
import sys
import tempfile
from pathlib import Path
from typing import get_args

from bot.app.offline import session
from bot.cogs.campaign.settings import Topic
from tests.browser import browser_tab
from tests.table import Answer, open_table, parts_of

PHONE = 390
MARKED_UP = "*Eel*_bait_ [x](https://example.com)"
IN_THE_MANUAL = {
    "spell",
    "attack",
    "call",
    "hopeless-call",
    "ending",
    "group",
    "tracker",
    "panel",
    "odds",
    "party-odds",
    "party-chart",
    "import",
    "recap",
    "rehearsal",
}


def latest_call(table):
    messages = reversed(table.server.channel.history())
    return next(message for message in messages if re.search(r"(is|are) up\b", parts_of(message)[-1].content))


async def four_menus(table):
    panel = await table.cy.press(table.tracker, "My turn")
    await table.cy.pick(panel, "Play Yoobiko")
    return panel


async def short_fight(table):
    garth, dm = table.ann, table.dm
    await dm("/dm setup natural20:false")
    await dm("/character retire", character=MARKED_UP)
    await dm("/dm swings character:Garth set:9")
    await dm("/heal amount:full on:party")
    await garth("/character weapon character:Odile weapon:quarterstaff")
    await garth("/attack character:Odile ac:3 weapon:mace", 1)
    await dm("/effect add name:Free action on:Rufus")
    await dm("/effect add name:Protection from evil on:Vladimir")
    await dm("/fight add creature:Eel ac:6 hp:9 thac0:19 damage:1d4 encounter:The wreck")
    await dm("/fight add creature:Dolphin ac:5 hp:9 ally:true encounter:The wreck")
    await dm("/fight start name:The wreck")
    while "Odile" not in parts_of(latest_call(table))[-1].content:
        await dm("/fight next")
    yield "hopeless-call", garth, latest_call(table)
    yield "hidden-many", garth, await garth("/attack character:Garth target:Eel times:3", 9, 12, 10)
    yield "hidden-party", garth, await dm("/attack character:Odile, Mage target:Eel", 14, 3)
    yield "deck-odds", dm, await dm("/odds character:Yoobiko target:Eel depth:10")
    yield "mace-odds", garth, await garth("/odds character:Odile ac:9")
    yield "late-party", garth, await garth("/party")
    await dm("/damage amount:4 on:Garth")
    offer = await dm("/damage amount:9 on:Eel")
    yield "no-foes", dm, offer.messages[-1]
    yield "won-tracker", dm, table.tracker
    yield "ending", garth, await dm.press(offer, "End fight")
    yield "wander", dm, await dm("/fight wander hd:3")
    yield "time", garth, await dm("/dm time minutes:10")


async def newcomers(table):
    garth, dm = table.ann, table.dm
    await dm("/dm setup experience:true")
    await garth("/character add name:Shen class:monk level:9 hp:38 dexterity:17 weapon:spear")
    await garth(
        "/character add name:Nerissa class:cleric level:7 ac:4 hp:40 wisdom:17 weapon:trident +1/+3 vs sahuagin "
        "spells:bless, command, cure light wounds x2, hold person x2, silence"
    )
    card = await garth("/attack character:Nerissa ac:5 target:Sahuagin", 19, 2)
    yield "second-bonus", garth, await garth.press(card, "Why?")
    yield "monk", garth, await garth("/status character:Shen")
    await garth("/cast spell:command character:Nerissa", on='"the guard"')
    await garth("/damage amount:6 on:Nerissa")
    yield "crossed-off", garth, await garth("/cast spell:CLW character:Nerissa", 5)
    yield "caster", garth, await garth("/status character:Nerissa")
    yield "spell-kind", dm, await dm("/cast spell:Silence character:Nerissa rounds:14")
    sheet = b"name,class,level,weapons,spells\nBran,druid,5,scimitar; dagger,faerie fire\nNerissa,cleric,8,mace,bless\n"
    yield "import-sheet", dm, await dm("/dm import", file=("party.csv", sheet))
    yield "night", dm, await dm("/dm time hours:8 rest:true")


async def evening(table):
    """Yields a name, who is looking, and the message to photograph."""
    garth, vladimir, rufus, dm = table.ann, table.bob, table.cy, table.dm
    await session.lay_table(table.server, table.dice.script)
    yield "call", garth, table.server.channel.history()[-1]
    rehearsal = await dm("/fight rehearse name:5 giant crabs: hp 12 each warm_up:4 barracudas")
    yield "rehearsal", dm, rehearsal
    yield "rehearsal-details", dm, await dm.press(rehearsal, "Details")
    preview = await dm.paste("Garth 11\nMage 2\nVladimir 6")
    yield "import", dm, preview
    await dm.press(preview, "Apply")
    card = await garth("/attack ac:3 target:Giant Crab", 15)
    yield "attack", garth, card
    yield "why", garth, await garth.press(card, "Why?")
    panel = await garth.press(table.tracker, "My turn")
    await garth.pick(panel, "Play Odile")
    await garth.pick(panel, "Cast Bless")
    yield "panel", garth, panel
    yield "cast", garth, await garth.press(panel, "Cast")
    yield "hit", garth, await garth.press(latest_call(table), "Attack Sahuagin 1", 18, 4)
    yield "tracker", garth, table.tracker
    yield "group", garth, await dm.press(latest_call(table), "Attack", 16, 4, 7, 3, 14, 2)
    yield "foe-attack", garth, await dm("/attack character:Shark target:Vladimir", 11, 2)
    yield "many", garth, await garth("/attack ac:3 times:5")
    yield "deck-panel", rufus, await four_menus(table)
    await dm("/fight add creature:Barracuda")
    yield "effect", garth, await garth("/effect add name:Invisible on:Mage rounds:6")
    bolt = await dm("/cast spell:lightning bolt character:Vladimir on:sahuagin", 1, 2, 3, 1, 2, 4, 18, 9, 17)
    yield "spell", garth, bolt
    yield "spell-why", garth, await garth.press(bolt, "Why?")
    await dm("/dm undo")
    yield "save", garth, await garth("/save kind:poison")
    yield "saves", garth, await dm("/damage amount:1d6 on:party save:breath reason:A steam vent")
    yield "heal", garth, await dm("/heal amount:2 on:party")
    yield "hold", garth, await dm("/cast spell:hold person character:Vladimir on:Sahuagin 4, Barracuda")
    yield "blessed", garth, await garth("/attack target:Shark")
    yield "effects", garth, await garth("/effect list")
    yield "busy-tracker", garth, table.tracker
    yield "order", garth, await garth.press(table.tracker, "Why?")
    yield "secrets", dm, await dm.press(table.tracker, "DM")
    yield "ready", garth, await vladimir("/fight ready weapon:dagger")
    yield "status", vladimir, await vladimir("/status")
    party = await garth("/party")
    yield "party", garth, party
    yield "party-chart", garth, await garth.press(party, "Chart")
    await garth("/character weapon weapon:short sword")
    yield "odds", garth, await garth("/odds ac:3")
    yield "hidden-odds", vladimir, await vladimir("/odds target:Shark")
    yield "party-odds", dm, await dm.press(await dm("/odds target:Sahuagin guard"), "10 ft")
    yield "recap", dm, await dm("/dm recap")
    yield "undo", dm, await dm.press(card, "Undo")
    yield "void", dm, card
    yield "history", garth, await garth("/history")
    await dm("/dm swings character:Garth set:31")
    yield "adapted", garth, await garth("/attack ac:3 die:19")
    yield "refusal", garth, await garth("/attack target:Shrak")
    yield "markdown", garth, await garth("/character add thac0:20", name=MARKED_UP)
    for topic in get_args(Topic):
        yield f"help-{topic}", garth, await garth(f"/help topic:{topic}")
    await dm("/dm swings character:Vladimir set:19")
    yield "step", garth, await vladimir("/attack ac:9 weapon:mace depth:5 bonus:9 die:20")
    yield "routine", garth, await dm("/attack character:Rufus target:Barracuda weapon:fists")
    yield "setup", dm, await dm("/dm setup natural20:true")
    yield "natural", garth, await vladimir("/attack ac:-5 weapon:dagger die:20")
    yield "tallied", dm, await dm("/dm swings character:Mage add:2 reason:practice")
    await dm("/heal amount:full on:party")
    await dm("/fight add creature:Piranha count:30 ac:7 hd:1 damage:1d2")
    yield "horde", garth, await dm("/attack character:piranha target:Garth, Vladimir, Rufus, Odile, Mage")
    yield "horde-tracker", garth, table.tracker
    await dm("/dm undo")
    yield "redo", dm, await dm("/dm redo")
    exported = await dm("/dm export")
    yield "export", dm, exported
    yield "erase", dm, await dm("/dm erase")
    yield "forget", garth, await garth("/forget")
    await dm("/fight end")
    async for shot in short_fight(table):
        yield shot
    async for shot in newcomers(table):
        yield shot
    yield "campaign", dm, await dm("/campaign new name:The wreck", dm=garth.member)
    yield "campaigns", dm, await dm("/campaign list")
    preview = await dm("/dm import", file=("campaign.json", (await exported.files())["campaign.json"]))
    yield "moving", dm, preview
    yield "moved", dm, await dm.press(preview, "Apply")


async def photograph(table, tab, viewer, message, path):
    async with table.env.preview(
        table.server.channel, viewers=[viewer.member], width=PHONE, height=2400, display="fixed"
    ) as page:
        await page.show(message)
        await tab.goto(page.url)
        await tab.wait_for_function("() => window.simcordPreview?.ready")
        await tab.locator("#focused-content").screenshot(path=path)
        await tab.goto("about:blank")


async def main(folder, wanted, everything):
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        async with open_table(Path(scratch) / "table.db") as table, browser_tab(1280, 2600, scale=2) as tab:
            async for name, viewer, shown in evening(table):
                if everything or name in wanted:
                    message = shown.message if isinstance(shown, Answer) else shown
                    await photograph(table, tab, viewer, message, folder / f"{name}.png")


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), sys.argv[2:] or IN_THE_MANUAL, "--all" in sys.argv))
