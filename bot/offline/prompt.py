"""The prompt: slash commands, buttons and a change of speaker, typed a line at a time."""

import asyncio
import tempfile
import textwrap
from functools import cached_property
from pathlib import Path

import discord

from bot import names
from bot.errors import Refusal
from bot.models.phrases import spelled_out
from bot.offline import screen, typed_commands
from bot.offline.server import NotPossible, Result, Server

HELP = """\
  /attack ac:3 die:15     any slash command; /help says where to start
  press Again             the latest button whose label starts so
  pick Shark              an option in the latest menu; several targets of a spell take commas
  paste Garth 11\\nMage 3  fill in the box that /dm import opens
  as DM                   speak as DM, Player1, Player2 or Player3
  in the-wreck            move to the other channel; in the-reef comes back
  quit"""
_THINKING = "Sea Legs is thinking…"
_LOOK_SECONDS = 1.0


def _words(label: str) -> str:
    """Without the punctuation round them, which nobody types. The sign of a number is part of its word."""
    return " ".join(filter(None, (word.strip("[]()?!:,.…·") for word in names.fold(label).split())))


class Prompt:
    def __init__(self, server: Server) -> None:
        self._server = server
        self.speaker = server.players[0]
        self.channel = server.channel
        self._shown: dict[int, str] = {}
        self._box: Result | None = None
        self._names = {member.id: member.name for member in server.members}
        self._names |= {channel.id: name for name, channel in server.channels.items()}
        self._names |= {role.id: name for name, role in server.guild.roles.items()}

    @cached_property
    def _downloads(self) -> Path:
        return Path(tempfile.mkdtemp(prefix="sealegs-"))

    def _visible(self) -> list[discord.Message]:
        return self.channel.history(viewer=self.speaker)

    async def show_new(self, *, only_last: int | None = None) -> None:
        """Prints what the speaker can see that is new or has been edited."""
        messages = self._visible()
        for message in messages:
            text = screen.text_of(message, self._names)
            earlier, self._shown[message.id] = self._shown.get(message.id), text
            if text == earlier or (only_last is not None and message not in messages[::-1][:only_last]):
                continue
            marks = ["(edited)"] if earlier is not None else []
            marks += ["(only you can see this)"] if message.flags.ephemeral else []
            saved = [await self._save(message, file) for file in message.attachments]
            print(textwrap.indent("\n".join([*marks, text, *saved]), "  │ ", lambda _: True), end="\n\n")

    async def _save(self, message: discord.Message, file: discord.Attachment) -> str:
        path = self._downloads / str(message.id) / file.filename
        path.parent.mkdir(exist_ok=True)
        await file.save(path)
        return f"File: {path}"

    async def _press(self, label: str) -> Result:
        wanted = _words(label)
        for message in reversed(self._visible()):
            buttons = {
                _words(control.label or ""): control
                for control in screen.controls(message)
                if isinstance(control, discord.Button)
            }
            fitting = [wanted] if wanted in buttons else [text for text in buttons if text.startswith(f"{wanted} ")]
            if len(fitting) > 1:
                raise Refusal(f"Which button: {' or '.join(str(buttons[text].label) for text in fitting)}?")
            if fitting:
                return await self.speaker.click(message, custom_id=buttons[fitting[0]].custom_id)
        raise Refusal(f"{self.speaker.name} can see no button called {names.quoted(label)}.")

    async def _pick(self, label: str) -> Result:
        for message in reversed(self._visible()):
            menus = [control for control in screen.controls(message) if isinstance(control, discord.SelectMenu)]
            if options := {option.label: (menu, option) for menu in menus for option in menu.options}:
                several = {text: pair for text, pair in options.items() if pair[0].max_values > 1}
                if several and not names.matching(label, options) and len(parts := spelled_out(label)) > 1:
                    picked = [names.require_one(part, several, "target") for part in parts]
                else:
                    picked = [names.require_one(label, options, "option")]
                menu, values = picked[0][0], list(dict.fromkeys(option.value for _, option in picked))
                if len(values) > menu.max_values:
                    raise Refusal(f"That menu takes up to {menu.max_values}.")
                return await self.speaker.select(message, values, custom_id=menu.custom_id)
        raise Refusal("There is no menu to pick from. In a fight, press My turn.")

    async def _paste(self, text: str) -> Result:
        if self._box is None:
            raise Refusal("There is no box to paste into. The DM opens one with /dm import.")
        return await self.speaker.submit_modal(self._box, {"text": text.replace("\\n", "\n")})

    async def _obey(self, line: str) -> None:
        verb, _, rest = line.partition(" ")
        verbs = {"press": self._press, "pick": self._pick, "paste": self._paste}
        if verb.lower() == "as":
            members = {member.name: member for member in self._server.members}
            self.speaker = names.require_one(rest, members, "speaker", f"There are: {', '.join(members)}.")
            await self.show_new(only_last=0)
            return
        if verb.lower() == "in":
            channels = self._server.channels
            self.channel = names.require_one(
                rest.lstrip("#"), channels, "channel", f"There are: {', '.join(channels)}."
            )
            print(f"You are in #{self._names[self.channel.id]}.\n")
            await self.show_new()
            return
        if line.startswith("/"):
            result = await typed_commands.send(self._server, self.speaker, line, self.channel)
        elif verb.lower() in verbs:
            result = await verbs[verb.lower()](rest)
        else:
            print(HELP)
            return
        self._box = result if result.modal else None
        if self._box:
            print("A box opens. Fill it in with: paste Garth 11\\nMage 3")
        await self.show_new()

    async def _show_progress(self) -> None:
        """Follows an answer that is slow to come, such as a rehearsal's. simcord sends no event for a private edit."""
        said = ""
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            for message in self._visible():
                if message.id in self._shown or not (message.flags.loading or message.edited_at):
                    continue
                words = _THINKING if message.flags.loading else screen.plain(message.content, self._names)
                if words and words != said:
                    print(words.replace("\n", " "), flush=True)
                    said = words

    async def run_line(self, line: str) -> None:
        progress = asyncio.create_task(self._show_progress())
        try:
            await self._obey(line)
        except (Refusal, NotPossible) as error:
            print(f"{error}\n")
        finally:
            progress.cancel()
