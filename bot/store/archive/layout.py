"""The shape of campaign.json, and its limits."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from bot import limits
from bot.combat.records.base import Operation
from bot.errors import Refusal
from bot.store.actions import ActionKind, Visibility

NAME = "campaign.json"
FORMAT = "sealegs-campaign"
SECTIONS = ("members", "records", "actions")
LOCAL_TO_A_FIGHT = ("channel_id", "dm_id")
"""Left out of the file, so that no file can make the bot post in a channel of its choosing."""

MEGABYTE = 1_000_000
FILE_BYTES = 25 * MEGABYTE
UNPACKED_BYTES = 500 * MEGABYTE
SWELLING = 200
"""How many times its own size a zip may unpack to, beyond its first megabyte. What a file costs follows from that."""
ROW_BYTES = 6 * MEGABYTE
ROWS = 400_000
RECORDS = 150_000
ENTRIES = 50_000
"""The most entries of one action."""
NESTING = 200

Number = Annotated[int, Field(ge=1, le=999_999_999)]
RecordId = Annotated[int, Field(ge=1, le=2**53)]
UserId = Annotated[int, Field(ge=0, lt=2**63)]
Total = Annotated[int, Field(ge=0, le=10**9)]
Line = Annotated[str, Field(max_length=200, pattern=r"^[^\n\r\x00]*$")]


class BadArchive(Refusal):
    def __init__(self, cause: str, advice: str = "Export it again, and import that file as it comes.") -> None:
        super().__init__(f"That campaign file cannot be imported: {cause}. Nothing was changed. {advice}")


class Row(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)


class MemberRow(Row):
    user_id: UserId
    name: Line


class RecordRow(Row):
    kind: Line
    origin: dict[str, Any]
    now: dict[str, Any]


class EntryRow(Row):
    record: RecordId
    field: Line
    operation: Annotated[int, Field(ge=min(Operation), le=max(Operation))]
    value: Any
    voided_by: Number | None
    follow_on: bool = False
    cause: RecordId | None = None


class ShareRow(Row):
    character: RecordId
    attacks: Total
    hits: Total
    swings: Total
    dealt: Total
    taken: Total
    excess_dealt: Total = 0
    excess_taken: Total = 0


class ActionRow(Row):
    number: Number
    user_id: UserId
    user_name: Line
    at: Annotated[int, Field(ge=0, le=2**34)]
    kind: Annotated[ActionKind, Field(strict=False)]
    summary: Annotated[str, Field(max_length=limits.SUMMARY_LENGTH)]
    reason: Line | None
    refers_to: Number | None
    voided_by: Number | None
    visibility: Annotated[Visibility, Field(strict=False)]
    fight_id: RecordId | None
    payload: dict[str, Any] | None
    entries: Annotated[list[EntryRow], Field(max_length=ENTRIES, fail_fast=True)]
    shares: Annotated[list[ShareRow], Field(max_length=limits.STORED_ITEMS, fail_fast=True)]


ACTION_COLUMNS = [name for name in ActionRow.model_fields if name not in ("payload", "entries", "shares")]
