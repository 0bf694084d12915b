"""/campaign and /forget."""

from bot.models.campaigns import CampaignChange, CampaignList, CampaignListing
from bot.names import listed
from bot.render.controls import FORGET_BUTTON, custom_id
from bot.render.reply import Button, Colour, Reply
from bot.render.text import escape

_CHANNELS_NAMED = 20


def change(result: CampaignChange) -> Reply:
    return Reply(escape(result.title), [escape(note) for note in result.notes])


def _where(listing: CampaignListing) -> str:
    channels = listed((f"<#{channel_id}>" for channel_id in listing.channel_ids), _CHANNELS_NAMED)
    if listing.is_first:
        return f"{channels}, and every channel that has not chosen" if channels else "Every channel that has not chosen"
    return channels or "No channel plays it"


def campaign_list(view: CampaignList) -> Reply:
    lines = [
        f"**{escape(each.name)}**{' (here)' if each.id == view.here else ''}\n↳ {_where(each)}"
        for each in view.campaigns
    ]
    if len(lines) < 2:
        lines += ["For a second group, use `/campaign new` in its channel."]
    return Reply("This server's campaigns", lines)


def forget_prompt(user_id: int) -> Reply:
    return Reply(
        "Forget you in this server?",
        [
            "This removes your Discord id and display name from every campaign here. Your characters and rolls stay, "
            "with no owner. If you are a campaign's named DM, you stop being that. **It cannot be undone.**"
        ],
        colour=Colour.DANGER,
        buttons=[Button("Confirm", custom_id(FORGET_BUTTON, user_id), "danger")],
    )


def forgotten() -> Reply:
    lines = [
        "This server's campaigns no longer hold your id or display name. Playing again will store them again.",
        "Messages that were already posted stay in Discord, and the host's backups keep them until they are replaced.",
    ]
    return Reply("You are forgotten", lines, colour=Colour.VOID)
