"""Whether a foe is of the kind or the type that a weapon's second bonus names."""

import re
from collections.abc import Iterable
from typing import Literal, get_args

from bot.names import fold, singulars

CreatureType = Literal["animal", "dragon", "elemental", "giant", "humanoid", "monster", "undead"]
TYPES: tuple[str, ...] = get_args(CreatureType)
HUMANOID = "humanoid"


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W\d]+", fold(text)))


def is_of_kind(kind: str, names: Iterable[str]) -> bool:
    """`names` are what a foe is: its creature's name, its type and any new name. Singular and plural are alike.

    A kind may stand anywhere in a name, as sahuagin does in "Sahuagin guard". A type must end it, since a hill giant is
    a giant and a giant crab is not.
    """
    spellings = {_words(kind), *singulars(_words(kind))} - {""}
    for name in map(_words, names):
        for each in (f" {form} " for form in (name, *singulars(name))):
            if any(each.endswith(f" {one} ") if one in TYPES else f" {one} " in each for one in spellings):
                return True
    return False
