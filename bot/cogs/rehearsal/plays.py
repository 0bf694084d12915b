"""Playing a fight many times, and adding up how it went.

The work is counted in dice and steps, which come to the same on any machine.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from bot.cogs.rehearsal import autoplay
from bot.cogs.rehearsal.autoplay import Autoplay, Ending, NoteOn, Omission
from bot.combat import initiative, order
from bot.combat.records.base import InFight, R, Record, RecordSet
from bot.combat.records.characters import Character
from bot.combat.records.effects import BorneEffect, hinders
from bot.combat.records.fights import Fight
from bot.combat.records.foes import FoeGroup
from bot.combat.scene import Memo, Scene
from rules import Dice, Does, Power, Roller, Weapon

LOOK_UP, DIE = 8, 60
"""The steps in each, by how long it takes with what follows from it. Going through one record is one step."""

_NINETY_FIVE_PER_CENT = 1.96


MOST_PLAYS = 500
WARM_UPS = (1, 2, 4, 8, 16)
MOST_WORK = 240_000
"""The dice that one rehearsal may throw. Dice are counted and not seconds, so that the answer is always the same."""
WARM_UP_ALLOWANCE = 3
"""How many times as much work a rehearsal with a warm-up may do."""
MOST_STEPS = 80_000_000
"""The bound on all of its `effort`, which stops it even in mid-play. An ordinary fight runs out of dice first."""
_UNUSED_NUMBER = 2**53 + 1
"""Higher than any stored id or action number, so that no old aim or effect can point at a rehearsed foe."""

Tallies = Mapping[int, int]


class Exhausted(Exception):
    """The steps ran out, perhaps in the middle of a move."""


class Effort:
    def __init__(self, steps: int) -> None:
        self.left = steps

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise Exhausted


class CountedRecords(RecordSet):
    """Records that count each look-up as steps, which catches the work that throws no dice."""

    def __init__(self, records: Iterable[Record], effort: Effort) -> None:
        super().__init__(records)
        self._spend = effort.spend

    def held(self, kind: type[R], parent_id: int = 0, owner_id: int | None = None) -> list[R]:
        found = RecordSet.held(self, kind, parent_id, owner_id)
        self._spend(LOOK_UP + len(found))
        return found


class UnrolledGroup(FoeGroup):
    """Foes that were typed for a rehearsal, and are never stored. Its `hit_points` are only the highest possible."""

    count: Dice
    each: Dice | None
    """What each foe rolls for hit points. None where they were typed."""

    @property
    def title(self) -> str:
        return self.creature if len(self.hit_points) == 1 else f"{self.count} × {self.creature}"

    def hit_points_for_a_play(self, dice: Roller) -> Sequence[int]:
        count = self.count.total(self.count.roll(dice))
        if self.each is None:
            return self.hit_points[:count]
        return [max(1, self.each.total(self.each.roll(dice))) for _ in range(count)]


@dataclass(frozen=True)
class Scenario:
    """The state from which every play of a rehearsal starts."""

    records: tuple[Record, ...]
    """The settings, the party and its effects. For a running fight, also that fight with its foes and its order."""
    foes: tuple[FoeGroup, ...] = ()
    """Those of a new fight. With none, the running fight is played on from where it stands."""
    warm_up: tuple[FoeGroup, ...] = ()
    seed: int = 0

    @property
    def size(self) -> int:
        """Returns the most records and foes that a play starts with."""
        return len(self.records) + sum(len(group.hit_points) for group in (*self.foes, *self.warm_up))


@dataclass
class Score:
    """How the plays of one line went. Each figure is a sum over them."""

    plays: int = 0
    wins: int = 0
    draws: int = 0
    falls: int = 0
    """The plays in which one of the party fell."""
    rounds: int = 0

    @property
    def margin(self) -> float:
        """Returns the margin of error.

        In points. Nineteen times in twenty, a share of these plays is at least this close to the true chance.
        """
        return 100 * _NINETY_FIVE_PER_CENT * math.sqrt(0.25 / self.plays)


@dataclass
class CharacterScore:
    """How one character fared in today's plays. `falls` and `swings` are sums over them."""

    name: str
    swings_to_go: int
    """From today's tally to a full one."""
    falls: int = 0
    swings: int = 0
    starts_down: bool = False


def _in_words(omission: Omission) -> str:
    match omission:
        case Power():
            return omission.name or omission.reminder or ""
        case NoteOn(power):
            effect = power.subject if power.does == Does.EFFECT else None
            return f"the note on {power.name or effect or power.nature or power.does}"
        case Weapon():
            return f"{omission.name.lower()}, which cannot be used underwater"
    return omission


@dataclass(frozen=True)
class Findings:
    today: Score
    rested: Score
    """It is `today` itself if a rest would change nothing."""
    halfway: Score
    adapted: Score
    """These two start from `rested`, and are that itself if nobody has anything left to learn."""
    party: list[CharacterScore]
    after_warm_ups: dict[int, Score]
    """By the number of warm-up fights, in rising order. It is empty without a warm-up."""
    omissions: list[tuple[str, Omission]]
    """Each with the character, or the kind of creature, that it belongs to."""

    @property
    def left_out(self) -> list[tuple[str, str]]:
        """Returns the `omissions` in words. Those that read alike are given once."""
        return list(dict.fromkeys((owner, _in_words(omission)) for owner, omission in self.omissions))


class Played(NamedTuple):
    ending: Ending
    rounds: int
    fallen: set[int]
    tallies: Tallies


def set_up(
    records: Sequence[Record],
    foes: Sequence[FoeGroup],
    dice: Roller,
    memo: Memo | None = None,
    effort: Effort | None = None,
) -> Autoplay:
    """Copies the records, and begins a new fight as /fight start does or, with no foes, resumes the running one."""
    copies = (record.copy() for record in records)
    scene = Scene(CountedRecords(copies, effort) if effort else RecordSet(copies), dice, memo)
    scene.action_number = _UNUSED_NUMBER
    if not foes:
        return Autoplay(scene, scene.fights[0])
    fight = Fight(name=None, channel_id=0, dm_id=0, started_by=scene.action_number)
    scene.records.last_id = _UNUSED_NUMBER
    scene.records.add(fight)
    for character in scene.characters:
        initiative.draw_in(scene, fight, character, even_if_removed=False)
    for group in foes:
        totals = group.hit_points_for_a_play(dice)
        added = [scene.records.add(group.foe(fight_id=fight.id, name=group.creature, hp=hp)) for hp in totals]
        initiative.join_as_added(scene, fight, added, apart=group.apart)
    autoplay.finish_action(scene)
    return Autoplay(scene, fight)


def play_out(play: Autoplay) -> Played:
    """Plays a fight to its end. A character who falls and is healed has still fallen."""
    party = [who for who in play.ours if isinstance(who, Character)]
    standing, fallen, last_round = [who for who in party if who.standing], set[int](), play.first_round
    while (ending := play.ending()) is None:
        last_round = play.fight.round
        play.play(play.choose())
        if play.someone_fell:
            fallen.update(who.id for who in standing if not who.standing)
    return Played(ending, last_round - play.first_round + 1, fallen, {who.id: who.swings for who in party})


def _with(records: Sequence[Record], tallies: Tallies) -> list[Record]:
    return [each.copy(swings=tallies[each.id]) if each.id in tallies else each for each in records]


def _rested(records: Sequence[Record]) -> tuple[Record, ...]:
    """Returns the records with the characters healed, their spells back and nothing harmful on them."""
    party = {each.id: each for each in records if isinstance(each, Character)}
    worn = {who.id for who in party.values() if who.wounds or any(who.used.values())}
    kept = (each for each in records if not (isinstance(each, BorneEffect) and each.bearer in party and hinders(each)))
    return tuple(each.copy(wounds=0, used={}, bound_at=None) if each.id in worn else each for each in kept)


def _count(score: Score, played: Played) -> None:
    score.plays += 1
    score.wins += played.ending == "won"
    score.draws += played.ending == "drawn"
    score.falls += bool(played.fallen)
    score.rounds += played.rounds


class _Rehearsal:
    def __init__(self, scenario: Scenario, progress: Callable[[float], None]) -> None:
        self.scenario, self._progress = scenario, progress
        self.today, self.rested = Score(), _rested(scenario.records)
        allowance = WARM_UP_ALLOWANCE if scenario.warm_up else 1
        self.allowed, self._steps = MOST_WORK * allowance, MOST_STEPS * allowance
        self.work = 0
        self._effort = Effort(self._steps)
        self._memo = Memo()
        self._random = Random(scenario.seed).random
        opening = set_up(scenario.records, scenario.foes, self._roll, None, self._effort)
        house, tables = opening.scene.setup.house, opening.scene.setup.tables
        self.party = sorted((who for who in opening.ours if isinstance(who, Character)), key=lambda who: who.id)
        learners = [who for who in self.party if house.keeps_tally(who.combatant(tables))]
        self.to_go = {who.id: max(0, house.swings_to_adapt - who.swings) for who in learners}
        fighters = (place.who for place in order.participants(opening.scene, opening.fight))
        self.omissions = dict.fromkeys((who.kind, each) for who in fighters for each in autoplay.omissions(who))

    def _roll(self, sides: int) -> int:
        self.work += 1
        self._effort.spend(DIE)
        return int(self._random() * sides) + 1

    def tallies(self, halves: int) -> Tallies:
        """Returns today's tallies, raised by so many halves of the way from there to full."""
        return {who.id: who.swings + self.to_go.get(who.id, 0) * halves // 2 for who in self.party}

    def play(self, records: Sequence[Record], foes: Sequence[FoeGroup]) -> Played:
        play = set_up(records, foes, self._roll, self._memo, self._effort)
        played = play_out(play)
        self.omissions |= play.omissions
        # A stand-off throws no dice, and is still work.
        self.work += played.rounds * (len(play.ours) + len(play.theirs)) // 4
        shares = self.today.plays / MOST_PLAYS, self.work / self.allowed, 1 - self._effort.left / self._steps
        self._progress(min(1, max(shares)))
        return played

    def warm_up(self) -> Iterator[tuple[int, Played]]:
        """Plays one party's way through the warm-up fights. Everyone is rested before each, and after it.

        Fights so large that the work runs out on the first way through have fewer warm-ups.
        """
        scenario, tallies, full = self.scenario, self.tallies(0), self.tallies(2)
        at_rest = [each for each in self.rested if not isinstance(each, Fight | InFight)]
        for fights in range(1, max(WARM_UPS) + 1):
            if any(tallies[learner] < full[learner] for learner in self.to_go):
                tallies = {**tallies, **self.play(_with(at_rest, tallies), scenario.warm_up).tallies}
            if fights in WARM_UPS:
                yield fights, self.play(_with(self.rested, tallies), scenario.foes)
            if not self.today.plays and self.work >= self.allowed:
                return


def rehearse(scenario: Scenario, progress: Callable[[float], None]) -> Findings | None:
    """Plays a scenario many times, and returns the findings, or None if it is too large to play through once.

    `progress` is told how much of the work is done, from 0 to 1. The same scenario always gives the same findings.
    """
    try:
        run = _Rehearsal(scenario, progress)
    except Exhausted:
        return None
    today, tallies = run.today, run.tallies(0)
    rested = today if run.rested == scenario.records else Score()
    halfway, adapted = (Score(), Score()) if any(run.to_go.values()) else (rested, rested)
    later = [(score, _with(run.rested, run.tallies(halves))) for halves, score in enumerate((rested, halfway, adapted))]
    characters = {who.id: CharacterScore(who.name, run.to_go.get(who.id, 0), starts_down=who.down) for who in run.party}
    after: dict[int, Score] = {}
    # Lines that do not differ share one score, which is played once.
    lines = {id(today): (today, list(scenario.records))}
    for score, records in later:
        lines.setdefault(id(score), (score, records))
    with suppress(Exhausted):
        while not today.plays or (today.plays < MOST_PLAYS and run.work < run.allowed):
            # Nothing counts until every line has been played, so that they all have the same number of plays.
            plays = [(score, run.play(records, scenario.foes)) for score, records in lines.values()]
            warmed = list(run.warm_up()) if scenario.warm_up else []
            for score, played in (*plays, *((after.setdefault(fights, Score()), each) for fights, each in warmed)):
                _count(score, played)
            _, played = plays[0]
            for who, character in characters.items():
                character.falls += who in played.fallen
                character.swings += played.tallies[who] - tallies[who]
    if not today.plays:
        return None
    return Findings(today, rested, halfway, adapted, list(characters.values()), after, list(run.omissions))
