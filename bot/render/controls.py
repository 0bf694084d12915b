"""The ids of buttons and menus.

They live on in messages already posted, so a route keeps its name and its numbers for good.
"""

from enum import StrEnum

PREFIX = "sl"


class Route(StrEnum):
    AGAIN = "again"
    WHY = "why"
    UNDO = "undo"
    SHARE = "share"
    PARTY = "party"
    CHART = "chart"
    OLDER = "older"
    NEWER = "newer"
    NEXT = "next"
    ORDER = "order"
    SECRETS = "secrets"
    PANEL = "panel"
    ACTOR = "actor"
    TARGET = "target"
    STRIKE = "strike"
    PASTE = "paste"
    APPLY = "apply"
    EXPORT = "export"
    ERASE = "erase"


def custom_id(route: Route, *numbers: int | None) -> str:
    """0 stands for None, since no id is 0."""
    return ":".join([PREFIX, route, *(str(number or 0) for number in numbers)])
