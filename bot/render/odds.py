"""/odds."""

from fractions import Fraction

from bot.models.results import CharacterOdds, Matchup, PartyOdds, WeaponOdds
from bot.names import counted
from bot.render import charts
from bot.render.reply import Reply
from bot.render.text import escape, standing
from rules import Forecast


def _chance(share: Fraction) -> str:
    """Over twenty, unreduced: it reads as the number of faces."""
    return f"{share * 20}/20"


def _decimal(number: Fraction, places: int = 1) -> str:
    return f"{round(float(number), places):g}"


def _exactly(number: Fraction) -> str:
    return str(number) if number.denominator == 1 else f"{_decimal(number, 2)} ({number})"


def _is_learning(matchup: Matchup) -> bool:
    return matchup.progress.house.is_learning(matchup.progress.who)


def _weapon(matchup: Matchup, weapon: WeaponOdds) -> str:
    now, adapted = weapon.now, weapon.adapted
    swing = f" · swing {_chance(now.swing)}" if _is_learning(matchup) else ""
    lines = [f"**{escape(weapon.name)}**", f"Hit {_chance(now.hit)}{swing} · damage {_exactly(now.damage)}"]
    if matchup.road:
        lines.append(f"Adapted: hit {_chance(adapted.hit)} · damage {_exactly(adapted.damage)}")
    return "\n".join(lines)


def _best(matchup: Matchup) -> list[str]:
    now, adapted = matchup.best_now, matchup.best_adapted
    lines = [f"Best now: **{escape(now.name)}**" if now.now.hit else "Best now: none can hit yet"]
    if matchup.road:
        lines.append(
            f"Best once adapted: **{escape(adapted.name)}**" if adapted.adapted.hit else "None can, even adapted"
        )
    return lines


def _wait(forecast: Forecast | None) -> str:
    if forecast is None:
        return "never, against this AC"
    return f"{_decimal(forecast.mean)} ({forecast.low} to {forecast.high})" if forecast.swings else "possible now"


def _road(matchup: Matchup) -> list[str]:
    if matchup.road is None:
        return []
    return [
        f"Next step: {_wait(matchup.road.next_step)}",
        f"First possible hit: {_wait(matchup.road.first_hit)}",
        f"Fully adapted: {_wait(matchup.road.adapted)}",
    ]


def _brief(matchup: Matchup) -> str:
    rows = [
        f"{escape(weapon.name)}: hit {_chance(weapon.now.hit)}"
        + (f", swing {_chance(weapon.now.swing)}" if _is_learning(matchup) else "")
        + f", damage {_decimal(weapon.now.damage, 2)}"
        for weapon in matchup.weapons
    ]
    best = _best(matchup) if len(rows) > 1 else []
    return "\n".join([f"**AC {matchup.ac}**", *rows, *best, *_road(matchup), ""])


def _against(target: str | None, ac: int | None) -> str:
    if ac is None:
        return escape(target or "a range of ACs")
    return f"{escape(target)} (AC {ac})" if target else f"AC {ac}"


def _one_character(view: CharacterOdds) -> Reply:
    matchup, known = view.charted, len(view.matchups) == 1
    lines = [standing(matchup.progress), ""]
    if known:
        lines += [*(_weapon(matchup, weapon) for weapon in matchup.weapons), "", *_best(matchup)]
        lines += ["", "**Attacks still needed**", *_road(matchup)] if matchup.road else []
    else:
        lines += ["Its AC is the DM's secret, so here is a range.", ""] if view.target else []
        lines += map(_brief, view.matchups)
    key = " Attacks still needed are a mean, then the range that holds 8 times in 10." if matchup.road else ""
    return Reply(
        f"{escape(matchup.progress.name)} against {_against(view.target, matchup.ac if known else None)}",
        lines,
        footer=f"Damage is the average for one attack, misses included.{key}",
        picture=charts.hit_chances(view),
    )


def _member(matchup: Matchup, threat: Fraction | None) -> str:
    best = matchup.best_now
    swing = f" · swing {_chance(best.now.swing)}" if _is_learning(matchup) else ""
    takes = "" if threat is None else f" · takes {_decimal(threat, 2)}"
    adapts = f"\nAttacks to adapt: {_wait(matchup.road.adapted)}" if matchup.road else ""
    return (
        f"**{escape(matchup.progress.name)}** · {escape(best.name)}\n"
        f"Hit {_chance(best.now.hit)}{swing} · deals {_decimal(best.now.damage, 2)}{takes}{adapts}"
    )


def _whole_party(view: PartyOdds) -> Reply:
    dealt = sum((matchup.best_now.now.damage for matchup, _ in view.rows), Fraction())
    summary = f"With one attack each, the party deals **{_decimal(dealt, 2)}** a round."
    if view.hit_points and dealt:
        rounds = counted(-(-view.hit_points // dealt), "round")
        summary += f" Its {_decimal(view.hit_points)} hit points last about {rounds}."
    return Reply(
        f"The party against {_against(view.target, view.ac)}",
        [*(_member(*row) for row in view.rows), "", summary],
        footer="Each with their best weapon. Damage is the average for one attack, or for the foe's whole routine.",
    )


def odds(view: CharacterOdds | PartyOdds) -> Reply:
    return _one_character(view) if isinstance(view, CharacterOdds) else _whole_party(view)
