"""Setting the stage for a rehearsal: copies of the table as it stands, and what is assumed in playing them."""

from collections.abc import Iterable, Iterator, Sequence

from bot import names
from bot.combat import effects, figures, order, targeting
from bot.errors import Refusal
from bot.game import permissions, roster
from bot.game.attacks import odds
from bot.game.fights import current_fight, encounters, opposition
from bot.game.table import Table
from bot.models.characters import Character
from bot.models.effects import BorneEffect, KnownEffect, KnownSpell
from bot.models.fights import Fight, Fighter, TurnSlot
from bot.models.foes import Foe
from bot.models.records import Record
from bot.models.rehearsals import Opposition, Programme, RehearsalRequest, Stage
from rules import Weapon

_DOING = "rehearse a fight"


def _lacking(character: Character) -> list[str]:
    known = {
        "hit points": character.hp is not None,
        "AC": character.land_ac is not None,
        "THAC0": character.thac0 is not None or character.has_table,
    }
    return [figure for figure, is_known in known.items() if not is_known]


def _party(table: Table, fight: Fight | None) -> list[Character]:
    if not table.characters:
        raise Refusal(f"There is no party yet. Add a character with {roster.how_to_add(table)}")
    party = [who for who in table.characters if who.in_play and (fight is None or order.slot_of(table, fight, who))]
    if not any(who.standing for who in party):
        absent = "down, dead, away or out of the fight" if fight else "down, dead or away"
        raise Refusal(f"Everyone is {absent}, so there is no party to rehearse with.")
    if gaps := [f"{who.name} has no {' or '.join(lacking)}" for who in party if (lacking := _lacking(who))]:
        raise Refusal(
            f"A rehearsal needs everyone's figures, and {names.listed(gaps)}. "
            "Give them with /character edit, or make someone away with /character position."
        )
    return party


def _records(table: Table, party: Sequence[Character], fight: Fight | None) -> tuple[Record, ...]:
    if fight:
        # The copies have no database behind them, so they need all that the engine would ask of those who have left.
        table.ledger.recall_fled(fight.id)
        table.ledger.recall_turn(fight.id, fight.current or 0)
        table.ledger.recall_turns_had(fight.id, fight.round)
    foes = table.ledger.held(Foe, fight.id) if fight else []
    of_the_fight = [fight, *foes, *table.ledger.held(TurnSlot, fight.id)] if fight else []
    present = {who.id for who in (*party, *foes) if who.active}
    borne = [
        effect
        for effect in table.ledger.all(BorneEffect)
        if effect.bearer in present
        and not effects.is_over(table, effect)
        and (not effect.ends_with_source or effect.source in present)
        and (not effect.ends_with_fight or (fight and effect.fight_id == fight.id))
    ]
    known = (*table.ledger.all(KnownEffect), *table.ledger.all(KnownSpell))
    records = (table.setup, *known, *party, *of_the_fight, *borne)
    return tuple(record.copy() for record in records)


def _foes_of(met: Opposition) -> list[Foe]:
    """One of each group, to stand for them all."""
    return [group.foe(fight_id=0, name=group.creature, hp=group.hit_points[0]) for group in met.groups]


def _require_foes(title: str, foes: Iterable[Foe]) -> None:
    if not any(foe.hostile for foe in foes):
        raise Refusal(f"{title} has no foes to fight, so there is nothing to rehearse. /fight add brings them in.")


def _is_proof_against(foe: Foe, held: Iterable[Weapon]) -> bool:
    target = odds.as_target(foe)
    bonuses = (each.against.magic if each.against and target.is_favoured_by(each) else each.magic for each in held)
    return foe.hostile and target.needs_magic > 0 and all(bonus < target.needs_magic for bonus in bonuses)


def _armed(table: Table, who: Character, foes: Sequence[Foe]) -> Character:
    """They keep the weapon in hand, unless it is forbidden or cannot harm a foe, and they carry a better."""

    def worth(weapon: Weapon) -> tuple[bool, int]:
        return figures.may_use(table, who, weapon), -sum(_is_proof_against(foe, [weapon]) for foe in foes)

    best = max((who.held_weapon, *who.own_weapons.values()), key=worth)
    return who if best == who.held_weapon else who.copy(wielded=who.key_of(best))


def _behind_the_front(side: Sequence[Fighter]) -> list[Fighter]:
    """Those in the rear who have no missile in hand, if their side has a front."""
    has_front = any(who.rank == "front" and who.standing for who in side)
    return [who for who in side if has_front and targeting.lacks_reach(who)]


def _assumed(table: Table, party: Sequence[Character], foes: Sequence[Foe], records: Sequence[Record]) -> Iterator[str]:
    playing, held = {who.id for who in party}, [who.held_weapon for who in party]
    changed = [who for who in party if who not in table.characters]
    ours: list[Fighter] = [*party, *(foe for foe in foes if foe.ally)]
    held_back = [*_behind_the_front(ours), *_behind_the_front([foe for foe in foes if foe.hostile])]
    lists = {
        "Starting hurt": [f"{who.name} ({who.health})" for who in party if who.wounds],
        "Starting under": [record.name for record in records if isinstance(record, BorneEffect)],
        "Out of the water, but within everyone's reach": [who.name for who in party if who.position == "dry"],
        "In the rear, and making no attacks while the front stands": [who.kind for who in held_back],
        "Changing to a weapon that works": [f"{who.name} ({who.held_weapon.name.lower()})" for who in changed],
        "Harmed by nobody's weapon in hand": [foe.true_kind for foe in foes if _is_proof_against(foe, held)],
        "Not taking part": [who.name for who in table.characters if who.id not in playing],
        "Making no attacks, for want of a THAC0 or damage": [foe.true_kind for foe in foes if not foe.can_attack],
    }
    return (f"{heading}: {names.listed(dict.fromkeys(each))}." for heading, each in lists.items() if each)


def _programme(table: Table, met: Opposition | Fight, warm_up: Opposition | None = None) -> Programme:
    fight = None
    if isinstance(met, Fight):
        fight, met = met, Opposition(met.name or "This fight", notes=[f"It is played on from round {met.round}."])
    party = _party(table, fight)
    foes = [foe for foe in table.foes(fight) if foe.in_play] if fight else _foes_of(met)
    _require_foes(met.title, foes)
    party = [_armed(table, who, foes) for who in party]
    if warm_up:
        _require_foes(warm_up.title, _foes_of(warm_up))
        foes += _foes_of(warm_up)
    records = _records(table, party, fight)
    of_warm_up = [*warm_up.notes, "Everyone is rested and raised around each warm-up fight."] if warm_up else []
    assumed = [*met.notes, *_assumed(table, party, foes, records), *of_warm_up]
    stage = Stage(records, met.groups, warm_up.groups if warm_up else ())
    return Programme(stage, met.title, warm_up.title if warm_up else None, list(dict.fromkeys(assumed)))


def _meant(table: Table, name: str | None) -> Opposition | Fight:
    """An encounter that has been started is no longer prepared, and its name then means the running fight."""
    fight = table.fight
    if name is None:
        if fight is None:
            raise Refusal(
                "There is no fight in this channel. Name a prepared encounter or some foes, "
                "as in /fight rehearse name:7 sahuagin"
            )
        return fight
    if fight and fight.name and names.is_name_of(name, fight.name) and not encounters.find(table, name):
        return fight
    return opposition.named(table, name, "name")


def as_asked(table: Table, request: RehearsalRequest) -> Programme:
    permissions.require_dm(table, _DOING)
    met = _meant(table, request.name)
    return _programme(table, met, opposition.named(table, request.warm_up, "warm_up") if request.warm_up else None)


def of_fight(table: Table, fight_id: int) -> Programme:
    permissions.require_dm(table, _DOING)
    return _programme(table, current_fight.running_fight(table, fight_id))


def of_prepared(table: Table, group_id: int) -> Programme:
    permissions.require_dm(table, _DOING)
    name = encounters.group_of_button(table, group_id).encounter
    return _programme(table, opposition.prepared(encounters.require(table, name)))
