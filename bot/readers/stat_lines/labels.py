"""The labels that stat lines print, and the figure that each stands before."""

import re
from enum import Enum, auto


class Figure(Enum):
    AC = auto()
    ASCENDING_AC = auto()
    HIT_DICE = auto()
    HIT_POINTS = auto()
    THAC0 = auto()
    ATTACKS = auto()
    DAMAGE = auto()
    SIZE = auto()
    LEVEL = auto()
    CLASS = auto()
    COUNT = auto()
    SAVES = auto()
    MORALE = auto()
    MAGIC_RESISTANCE = auto()
    SPELLS = auto()
    POWERS = auto()
    REMINDER = auto()
    SCORE = auto()
    """An ability score, which is passed over."""
    UNUSED = auto()
    LEFTOVER = auto()
    """Words under no label."""


_SPELLINGS = {
    Figure.AC: "ac, armor class, armour class, dac, descending ac",
    Figure.ASCENDING_AC: "aac, ascending ac",
    Figure.HIT_DICE: "hd, hit dice, hit die",
    Figure.HIT_POINTS: "hp, hps, hp's, hit points, hit point, hit point total, htk, hits to kill",
    Figure.THAC0: "thac0, thaco, thacø, to hit ac 0, attack ac 0, taz",
    Figure.ATTACKS: """at, att, atk, atks, attk, attack, attacks, # at, # att, # atk, # attacks, # of attacks, no att,
        no attacks, no of attacks, number of attacks, number attacks, attacks/round, melee, melee attack,
        melee attacks""",
    Figure.DAMAGE: """d, dg, dam, dmg, damage, d/a, damage/attack, damage/attacks, dmg/attack, dam/att, attack/damage,
        attacks/damage, damage per attack""",
    Figure.SIZE: "sz, size",
    Figure.LEVEL: "lv, lvl, level, levels, class/level",
    Figure.CLASS: "class",
    Figure.COUNT: """# app, # appearing, # enc, no app, no appearing, no enc, no encountered, number appearing,
        number encountered""",
    Figure.SAVES: "sv, sav, save, saves, save as, saves as, saving throw, saving throws",
    Figure.MORALE: "ml, morale",
    Figure.MAGIC_RESISTANCE: "mr, magic resistance",
    Figure.SPELLS: "spells, spells memorized, spells memorised, spells prepared, spells carried",
    Figure.POWERS: """sa, sd, sp, sq, special, specials, special attack, special attacks, special defense,
        special defenses, special defence, special defences, special ability, special abilities, special qualities""",
    Figure.REMINDER: "note, notes, missile attack, missile attacks, ranged attacks, special weaknesses",
    Figure.SCORE: "str, strength, dex, dexterity, con, constitution, wis, wisdom, cha, charisma, age, height, weight",
    Figure.UNUSED: """mv, move, movement, move rate, movement rate, speed, sw, swim, al, align, alignment, int,
        intelligence, xp, x p, exp, xp value, experience, experience points, level/xp, level/x p, level/xp value,
        level/x p value, cl/xp, hde/xp, challenge level, challenge level/xp, tt, treasure, treasure type, hoard class,
        loot, frequency, rarity, na, ab, bhb, bthb, attack bonus, hit bonus, % in lair, in lair, lair probability,
        lair chance, climate, terrain, climate/terrain, habitat, organization, organisation, activity cycle,
        active time, diet, senses, languages, race, sex, species, psionics, psionic ability, attack/defense modes,
        attack/defence modes, equipment, gear, possessions, spell book, spells known""",
}


def _key(spelling: str) -> str:
    return re.sub(r"[\s.-]", "", spelling.casefold())


_FIGURES = {each.strip(): figure for figure, spellings in _SPELLINGS.items() for each in spellings.split(",")}
_BY_KEY = {_key(spelling): figure for spelling, figure in _FIGURES.items()}
SPELLING = "|".join(
    each.replace(" ", r"[\s.-]{0,2}").replace("/", " ?/ ?") for each in sorted(_FIGURES, key=len, reverse=True)
)
"""A pattern for any label. Its words may be parted by a hyphen, a full stop or nothing."""


def figure_of(word: str) -> Figure | None:
    return _BY_KEY.get(_key(word))
