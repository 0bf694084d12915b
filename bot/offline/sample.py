"""The party of the two sources' examples, and their shark. The cleric, the sahuagin and missing figures are ours."""

from collections import deque

from bot.offline import typed_commands
from bot.offline.server import Server
from rules import Roller

WELCOME = """\
Yoobiko has shot at the shark, and Garth is up. Type these, or tap them in the page:
  press Attack      his whole turn, in one tap
  press My turn     then pick Odile, pick Bless and press Cast, a line for each
  as DM             then press Attack, and four sahuagin strike on one card
  press Why?        the sums behind the latest card
  /fight rehearse   as DM: the rest of this fight, played out hundreds of times"""

# The characters' in the order below, and then the foes'. They put Yoobiko first, then Garth, then the sahuagin.
_INITIATIVE_DICE = (10, 3, 4, 2, 1, 8, 2, 1, 1)
_ARROW_DICE = (18, 4)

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
    """`loaded` is the queue that the bot's dice draw from first, so that the fight always opens the same way."""
    loaded.extend((*_INITIATIVE_DICE, *_ARROW_DICE))
    for line in _COMMANDS:
        await typed_commands.send(server, server.dm, line)
