"""The panel's menus in Chromium, where the page keeps a memory of each menu."""

import os

import pytest
from playwright.async_api import expect

from tests.browser import browser_tab, find_chromium, settle
from tests.panel_orders import FOES, SETUP, WALKS, bare, walk
from tests.table import parts_of

pytestmark = pytest.mark.skipif(not (find_chromium() or os.environ.get("CI")), reason="needs Chromium")


class Page:
    def __init__(self, table, page, tab):
        self._table, self._page, self._tab = table, page, tab
        self._channel = tab.locator("#channel-message-list")

    async def _tap(self, control):
        await control.click()
        await settle(self._tab)

    def _latest(self, with_button):
        messages = reversed(self._table.server.channel.history(viewer=self._table.ann.member))
        return next(message for message in messages if f"[{with_button}]" in self._table.text_of(message))

    async def open_panel(self):
        """Clears the channel first, since every message in it slows the page."""
        channel, tracker = self._table.server.channel, self._table.tracker
        backend = self._table.env.backend
        for message_id in backend.messages[channel.id].keys() - {tracker.id}:
            backend.delete_message(channel.id, message_id)
        await self._page.refresh()
        await expect(self._channel.locator("[data-message-id]")).to_have_count(1)
        await settle(self._tab)
        await self._tap(self._channel.get_by_role("button", name="My turn"))
        self._panel = self._channel.locator("[data-message-id]").last

    async def pick(self, names):
        menu = self._panel.locator(".preview-select").filter(has_text=names[0])
        await menu.get_by_role("combobox").click()
        if await menu.get_attribute("data-maximum") == "1":
            await self._tap(menu.get_by_role("option", name=names[0]))
            return
        ticked = {bare(label) for label in await menu.locator(".select-chip-label").all_inner_texts()}
        for name in sorted(ticked ^ set(names)):
            await menu.get_by_role("option", name=name).click()
        await self._tap(menu.get_by_role("button", name="Apply"))

    async def shown(self):
        labels = await self._panel.locator(".select-value-label, .select-chip-label").all_inner_texts()
        return {bare(label) for label in labels if label not in ("Cast a spell", "Attack with a weapon")}

    async def sentence(self):
        return await self._panel.locator(".embed-description").inner_text()

    async def act(self, label):
        await self._tap(self._panel.get_by_role("button", name=label, exact=True))
        return self._table.text_of(parts_of(self._latest("Undo"))[0])

    async def undo(self):
        return (await self._table.dm.press(self._latest("Undo"), "Undo")).text


async def test_what_the_menus_show_is_what_happens(table, dm):
    for command, options in SETUP:
        await table.ann(f"/{command}", **options)
    await dm("/fight start", 10)
    for foe in FOES:
        await dm(f"/fight add creature:{foe} hp:30")
    async with table.server.page() as page, browser_tab(390, 844) as tab:
        await tab.goto(page.url)
        await settle(tab)
        for each in WALKS:
            await walk(Page(table, page, tab), *each)
