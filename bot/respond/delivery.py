"""Getting messages to their readers, whatever state the interaction is in."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

import discord

from bot.render.reply import Audience, Reply
from bot.respond import api_requests, obstacles, payload
from bot.respond.api_requests import UNDELIVERED, Unconfirmed
from bot.respond.payload import Page
from bot.respond.running_bot import Interaction

log = logging.getLogger(__name__)

_POSTED_APART = "That is done. I am posting it separately, so that nobody can read the figures that you typed."
_NOT_TAKEN = "Discord did not take the message in time."
_NOT_UPLOADED = "I could not get the file to Discord. Try again in a moment."


def _acknowledged(error: Exception) -> bool:
    return api_requests.code_of(error) == api_requests.ALREADY_ACKNOWLEDGED


def _without_its_file(page: Page) -> Page:
    if page.reply.files:
        return Page(Reply(lines=[_NOT_UPLOADED]))
    return Page(replace(page.reply, picture=None))


class Delivery:
    def __init__(self, interaction: Interaction) -> None:
        self._interaction = interaction
        self._answered = False
        self._placeholder: Audience | None = None
        self._obstacle: Exception | None = None
        """The latest refusal that will last until someone in the server does something about it."""
        self._wrote_directly = False

    @asynccontextmanager
    async def deferring_after(self, seconds: float, audience: Audience) -> AsyncIterator[None]:
        """Answers directly when the work inside is quick, and defers only when it is not."""
        deferrals: list[asyncio.Task[None]] = []
        loop = asyncio.get_running_loop()
        timer = loop.call_later(seconds, lambda: deferrals.append(loop.create_task(self.defer(audience))))
        try:
            yield
        finally:
            timer.cancel()
        for deferral in deferrals:
            await deferral

    async def defer(self, audience: Audience) -> None:
        """Privacy is fixed here, and the message that fills the placeholder inherits it."""
        if self._answered:
            return
        interaction = self._interaction
        private, thinking = audience == Audience.PRIVATE, audience != Audience.IN_PLACE
        try:
            await api_requests.attempt(
                interaction.client, lambda: interaction.response.defer(ephemeral=private, thinking=thinking)
            )
        except UNDELIVERED as error:
            log.warning("Could not defer interaction %s: %s", interaction.id, error)
            if _acknowledged(error) or isinstance(error, Unconfirmed):
                await self._adopt_placeholder(audience)
        else:
            self._answered, self._placeholder = True, audience

    async def _first_answer(self) -> discord.InteractionMessage | None:
        """What Discord holds, which may be an answer that it took and then reported as failed."""
        self._answered = True
        with suppress(*UNDELIVERED):
            return await api_requests.attempt(self._interaction.client, self._interaction.original_response)
        return None

    async def _adopt_placeholder(self, audience: Audience) -> None:
        """What Discord holds may instead be an answer already given."""
        first = await self._first_answer()
        if audience == Audience.IN_PLACE or (first and first.flags.loading):
            self._placeholder = audience

    async def send(self, page: Page, audience: Audience, *, vital: bool) -> int | None:
        """Returns the message's id, if it is in the channel. A vital one reports something that was saved."""
        if audience == Audience.CHANNEL:
            return await self._apart_from_the_command(page)
        interaction, has_file = self._interaction, api_requests.has_file(page)
        # On a slow line, an upload outlasts the 3 seconds that a first answer has.
        if has_file and not self._answered:
            await self.defer(audience)
        is_first = not self._answered
        try:
            return await api_requests.attempt(
                interaction.client, lambda: self._through_interaction(page, audience), moves_a_file=has_file
            )
        except UNDELIVERED as error:
            log.warning("Could not answer interaction %s: %s", interaction.id, error)
            acknowledged, unconfirmed = _acknowledged(error), isinstance(error, Unconfirmed)
            if thread_closed := obstacles.is_closed_thread(error):
                self._obstacle = error
        if is_first and unconfirmed and (first := await self._first_answer()):
            return first.id
        if thread_closed:
            await self._directly(page if vital else None)
            return None
        if not vital:
            return await self.send(_without_its_file(page), audience, vital=False) if has_file else None
        if acknowledged and (message_id := await self._over_the_first_answer(page, audience)):
            return message_id
        return await self._another_way(page, audience)

    async def _apart_from_the_command(self, page: Page) -> int | None:
        """If the channel is closed to the bot, the message goes privately to whoever asked."""
        if not self._answered or self._placeholder:
            await self.send(Page(Reply(lines=[_POSTED_APART])), Audience.PRIVATE, vital=False)
        if (message_id := await self._in_the_channel(page)) is None:
            await self.send(page, Audience.PRIVATE, vital=True)
        return message_id

    async def _in_the_channel(self, page: Page) -> int | None:
        channel_id = self._interaction.channel_id or 0
        try:
            return await obstacles.post_if_permitted(self._interaction, channel_id, page)
        except UNDELIVERED as error:
            log.warning("Could not post in channel %s: %s", channel_id, error)
            if obstacles.is_obstacle(error):
                self._obstacle = error
            return None

    async def _through_interaction(self, page: Page, audience: Audience) -> int | None:
        """It may be run a second time, so each step is noted only when Discord has confirmed it."""
        interaction, arguments = self._interaction, payload.message(*page)
        private = audience != Audience.PUBLIC
        if not self._answered:
            if audience == Audience.IN_PLACE:
                sent = await interaction.response.edit_message(**payload.as_edit(arguments))
            else:
                sent = await interaction.response.send_message(**arguments, ephemeral=private)
            self._answered = True
            return sent.message_id if sent else None
        # An edit notifies nobody.
        must_be_new = audience == Audience.PUBLIC and page.reply.pings
        if self._placeholder == audience and not must_be_new:
            filled = await interaction.edit_original_response(**payload.as_edit(arguments))
            self._placeholder = None
            return filled.id
        if self._placeholder in (Audience.PUBLIC, Audience.PRIVATE):
            # A follow-up would take over the placeholder, and its privacy with it.
            with suppress(discord.NotFound):
                await interaction.delete_original_response()
        self._placeholder = None
        followup: discord.WebhookMessage = await interaction.followup.send(**arguments, ephemeral=private, wait=True)
        return followup.id

    async def _over_the_first_answer(self, page: Page, audience: Audience) -> int | None:
        """Discord took an answer that it reported as failed, or one from before a restart."""
        first = await self._first_answer()
        if first is None or first.flags.ephemeral == (audience == Audience.PUBLIC):
            return None
        try:
            await api_requests.attempt(
                self._interaction.client, lambda: first.edit(**payload.as_edit(payload.message(*page)))
            )
        except UNDELIVERED as error:
            log.warning("Could not edit the answer to interaction %s: %s", self._interaction.id, error)
            return None
        return first.id

    async def _another_way(self, page: Page, audience: Audience) -> int | None:
        """The channel, for what is public; failing that, or for what is private, a direct message."""
        if audience == Audience.PUBLIC and (message_id := await self._in_the_channel(page)):
            return message_id
        await self._directly(page)
        return None

    def _why_directly(self) -> str:
        channel_id = self._interaction.channel_id or 0
        why = obstacles.explain(self._interaction, channel_id, self._obstacle) if self._obstacle else _NOT_TAKEN
        return f"I could not answer in <#{channel_id}>. {why}"

    async def _directly(self, page: Page | None) -> None:
        """The first direct message says why it has come. With no page, that is all that it says."""
        interaction, why = self._interaction, "" if self._wrote_directly else self._why_directly()
        self._wrote_directly = True
        try:
            if page:
                # Buttons work only in the server.
                plain = Page(replace(page.reply, buttons=(), menus=()), page.png)
                await api_requests.post(interaction.client, interaction.user, plain, note=why)
            elif why:
                await api_requests.post(interaction.client, interaction.user, Page(Reply(lines=[why])))
        except UNDELIVERED as error:
            log.error("Interaction %s got no answer, so only /history shows what it saved: %s", interaction.id, error)
