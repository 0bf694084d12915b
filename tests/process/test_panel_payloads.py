"""The panel's menus as a real process sends them."""

import pytest

from tests.loopback.payloads import DM, text_of
from tests.panel_orders import FOES, SETUP, WALKS, bare, walk

pytestmark = pytest.mark.asyncio(loop_scope="module")
CLERIC = 102
UPDATE_MESSAGE = 7


class Client:
    def __init__(self, server, tracker):
        self._discord, self._tracker = server.discord, tracker
        self._number = server.number

    async def _press(self, message, label, user=CLERIC):
        pressed = await self._discord.press(message, label, server=self._number, user=user)
        return (await pressed.done()).messages[0]

    def _options(self):
        items = [item for row in self._panel["components"] for item in row["components"]]
        return [(menu, option) for menu in items for option in menu.get("options", [])]

    async def open_panel(self):
        self._panel = await self._press(self._tracker, "My turn")

    async def pick(self, names):
        menus, options = zip(*(pair for pair in self._options() if bare(pair[1]["label"]) in names), strict=True)
        answer = await self._discord.pick(self._panel, menus[0], options, server=self._number, user=CLERIC)
        await answer.done()
        # Discord's clients go on showing a pick until its own message is edited.
        assert answer.callback["type"] == UPDATE_MESSAGE, answer.text
        (self._panel,) = answer.messages

    async def shown(self):
        return {bare(option["label"]) for _, option in self._options() if option["default"]}

    async def sentence(self):
        return self._panel["embeds"][0]["description"]

    async def act(self, label):
        self._card = await self._press(self._panel, label)
        return text_of(self._card | {"embeds": self._card["embeds"][:1]})

    async def undo(self):
        return text_of(await self._press(self._card, "Undo", DM))


async def test_what_the_menus_show_is_what_happens(server):
    for command, options in SETUP:
        await server.ask(command, user=CLERIC, **options)
    tracker = await server.start_fight()
    for foe in FOES:
        await server.ask("fight add", user=DM, creature=foe, hp="30")
    for each in WALKS:
        await walk(Client(server, tracker), *each)
