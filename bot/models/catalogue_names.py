"""The names that people write for the weapons of the catalogue."""

import re

import rules
from bot.models.fighters import CATALOGUE
from bot.names import fold, singulars
from rules import Weapon

ALL_NAMES = {**{name: name for name in CATALOGUE}, **rules.WEAPON_ALIASES}

_IN_FULL = {
    "lt": "light",
    "hvy": "heavy",
    "hv": "heavy",
    "sh": "short",
    "sht": "short",
    "lg": "long",
    "lng": "long",
    "comp": "composite",
    "xbow": "crossbow",
    "xbows": "crossbow",
    "knives": "knife",
    "staves": "staff",
}
_NOUN_FIRST = re.compile(r"([^,(]+)(?:, | \()([^,()]+)\)?")
"""As the books list them: "Sword, long" or "Crossbow (light)"."""


def _key(name: str) -> str:
    words = re.split(r"[ .'-]", fold(name).replace("x-bow", "xbow"))
    return "".join(_IN_FULL.get(word, word) for word in words)


_SPELLINGS = {_key(name): name for name in ALL_NAMES}


def usual_spelling(typed: str) -> str | None:
    """The one of `ALL_NAMES` that the whole text is, though it be a plural, a short form or turned about."""
    keys = [_key(typed)]
    if turned := _NOUN_FIRST.fullmatch(typed):
        keys.append(_key(f"{turned[2]} {turned[1]}"))
    return next((_SPELLINGS[form] for key in keys for form in (key, *singulars(key)) if form in _SPELLINGS), None)


def listed_weapon(typed: str) -> Weapon | None:
    spelling = usual_spelling(typed)
    return CATALOGUE[ALL_NAMES[spelling]] if spelling else None
