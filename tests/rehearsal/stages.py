"""Stages to rehearse, made of plain records."""

from bot.cogs.rehearsal.plays import Scenario
from bot.combat.records.base import RecordSet
from bot.combat.records.foes import FoeGroup
from bot.combat.records.settings import Setup
from rules import Dice, HitDice, natural_weapon


def group(name, *hit_points, damage="1d4", **figures):
    plain = {"ac": 5, "thac0": 15, "routine": (natural_weapon("Bite", Dice(damage)),), "hit_dice": HitDice("2")}
    return FoeGroup(creature=name, hit_points=hit_points, **plain | figures)


def stage_of(party, *foes, warm_up=(), **settings):
    records = RecordSet()
    return Scenario(tuple(records.add(record) for record in (Setup(**settings), *party)), foes, warm_up)
