"""`sealegs play`: sets up a sample party and fight at the offline table, and runs the prompt."""

import asyncio
import signal
import sys
import tempfile
import threading
import webbrowser
from collections import deque
from contextlib import AsyncExitStack, aclosing, suppress
from pathlib import Path

from bot.app.client import system_dice
from bot.app.offline.prompt import HELP, Prompt, send
from bot.app.offline.server import Browser, Server, open_server
from bot.store.campaign import Address
from bot.store.database import Store
from rules import Roller

_INTRODUCTION = """\
Sea Legs, offline: the real bot in a simulated Discord. Player1 has Garth, the Mage and Odile the cleric,
Player2 has Vladimir, and Player3 has Rufus and Yoobiko, who is on deck."""
WELCOME = """\
Yoobiko has shot at the shark, and Garth is up. Type these, or tap them in the page:
  press Attack      his whole turn, in one tap
  press My turn     then pick Odile, pick Bless and press Cast, a line for each
  as DM             then press Attack, and four sahuagin strike on one card
  press Why?        the sums behind the latest card
  /fight rehearse   as DM: the rest of this fight, played out many times"""

# The characters' in the order below, and then the foes'. They put Yoobiko first, then Garth, then the sahuagin.
_INITIATIVE_DICE = (10, 3, 4, 2, 1, 8, 2, 1, 1)
_ARROW_DICE = (18, 4)

# The two sources' example party, and their shark. The cleric, the sahuagin and any missing figures are ours.
_COMMANDS = (
    "/character add name:Garth class:fighter level:7 ac:4 hp:52 weapon:trident player:Player1",
    "/character weapon character:Garth weapon:dagger",
    "/character add name:Mage class:mage level:1 ac:10 hp:4 weapon:dagger henchman_of:Garth",
    "/character add name:Vladimir class:mage level:5 ac:4 hp:16 dexterity:17 weapon:staff player:Player2",
    "/character weapon character:Vladimir weapon:dagger",
    "/character add name:Rufus class:mariner level:6 ac:-1 hp:44 strength:17 dexterity:17 skill_ac:4 skill_hit:1 "
    "weapon:scimitar player:Player3",
    "/character add name:Yoobiko class:samurai level:7 thac0:14 ac:3 hp:48 dexterity:18 weapon:daikyu "
    "saves:10/12/11/12/13 player:Player3",
    "/character position character:Yoobiko place:dry",
    "/character add name:Odile class:cleric level:5 ac:5 hp:27 weapon:mace player:Player1",
    "/effect add name:Water breathing turns:12 on:party",
    "/fight add creature:4 sahuagin: AC 5; HD 2+2; hp 13, 12, 11, 9; #AT 1; D by weapon (trident) encounter:The reef",
    "/fight add creature:Sahuagin leader: AC 5; HD 3+3; hp 22; #AT 1; D by weapon (trident) style:superior "
    "encounter:The reef",
    "/fight add creature:Shark hp:16 encounter:The reef",
    "/fight start name:The reef",
    "/attack character:Yoobiko target:Shark depth:10",
    "/fight next",
)


class OpeningDice:
    """Gives the faces that are put in `loaded`, and fair ones after that."""

    def __init__(self, fair: Roller) -> None:
        self._fair = fair
        self.loaded: deque[int] = deque()

    def __call__(self, sides: int) -> int:
        return self.loaded.popleft() if self.loaded else self._fair(sides)


async def lay_table(server: Server, loaded: deque[int]) -> None:
    """Enters the sample party and fight. The dice draw first from `loaded`, so the fight always opens alike."""
    loaded.extend((*_INITIATIVE_DICE, *_ARROW_DICE))
    for line in _COMMANDS:
        await send(server, server.dm, line)


def _read_lines() -> asyncio.Queue[str | None]:
    """Returns a queue of typed lines that ends in None. Its reader is an unbuffered daemon, so never delays exit."""
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[str | None] = asyncio.Queue()
    keyboard = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)

    def read() -> None:
        with suppress(RuntimeError):
            for line in keyboard:
                loop.call_soon_threadsafe(lines.put_nowait, line.decode("utf-8-sig", "replace").strip())
            loop.call_soon_threadsafe(lines.put_nowait, None)

    threading.Thread(target=read, daemon=True).start()
    return lines


async def _prompt_loop(prompt: Prompt, browser: Browser | None, *, open_browser: bool) -> None:
    lines = _read_lines()
    while True:
        if browser:
            if address := await browser.show(prompt.channel):
                print(f"The same table in your browser: {address}\n")
                if open_browser:
                    threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
            print(f"{prompt.speaker.name}> ", end="", flush=True)
        line = await lines.get()
        if line is None or line.lower() in ("quit", "exit"):
            return
        if not line or line.startswith("#"):
            continue
        if browser is None:
            print(f"{prompt.speaker.name}> {line}")
        await prompt.run_line(line)


async def _open_table(server: Server, store: Store, dice: OpeningDice) -> Prompt:
    server.add_channel("the-wreck")
    await server.catch_up()
    prompt = Prompt(server)
    print(f"{_INTRODUCTION}\n\n{HELP}\n")
    if await store.read(Address(server.guild.id), lambda campaign: campaign.history.last_number()):
        await send(server, server.players[0], "/party")
        await send(server, server.dm, "/fight show")
        await prompt.show_new(only_last=1)
    else:
        await lay_table(server, dice.loaded)
        print(f"{WELCOME}\n")
        await prompt.show_new(only_last=3)
    return prompt


async def _play(database: Path | None, *, open_browser: bool) -> None:
    async with AsyncExitStack() as stack:
        database = database or Path(stack.enter_context(tempfile.TemporaryDirectory())) / "table.db"
        store = await stack.enter_async_context(Store.open(database))
        dice = OpeningDice(system_dice)
        server = await stack.enter_async_context(open_server(store, dice))
        prompt = await _open_table(server, store, dice)
        browser = await stack.enter_async_context(aclosing(Browser(server))) if sys.stdin.isatty() else None
        await _prompt_loop(prompt, browser, open_browser=open_browser)


async def play(database: Path | None, *, open_browser: bool) -> None:
    loop, playing = asyncio.get_running_loop(), asyncio.create_task(_play(database, open_browser=open_browser))
    # SIGTERM cannot be passed on as Ctrl+C, because a shell's background jobs ignore that.
    signal.signal(signal.SIGTERM, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(playing.cancel))
    try:
        await playing
    except asyncio.CancelledError:
        print()
