"""Every command that a hint or a refusal suggests works when typed as shown. Such a command ends its line."""

import random
import re
from pathlib import Path

import pytest

HINT = re.compile(r"(?<![\w/])/[a-z]+(?: [a-z]+)? [a-z_0-9]+:[^\n]+")
NAMES = ("Dan", "Garth", "D'Arcy the Bold", "Zoë 2", "*Eel*", "Hedda")
# Each gives: who types the hint, whom its answer must name, and the lines that lead to it.
SITUATIONS = [
    ("cy", "joins the party", [("cy", "/attack ac:3")]),
    ("cy", "{second}", [("cy", "/character add name:{second} thac0:20 weapon:club")]),
    ("ann", "{second}", [("ann", "/character add name:{second} thac0:20"), ("ann", "/attack character:{second}")]),
    ("ann", "{first}", [("ann", "/attack target:Nothing")]),
    ("dm", "{first}", [("dm", "/attack character:{first}")]),
    (
        "ann",
        "{second} is in the water",
        [
            ("ann", "/character add name:{second} thac0:20"),
            ("ann", "/character position character:{second} place:away"),
            ("ann", "/attack character:{second} ac:3"),
        ],
    ),
    ("ann", "thac0 20 → none", [("ann", "/character edit character:{first} class:thief level:3")]),
    ("dm", "is void", [("ann", "/character retire character:{first}")]),
    ("ann", "is taken back", [("ann", "/character lend character:{first} player:Player2")]),
    ("dm", "The clock moves on", [("dm", "/dm time")]),
    ("dm", "is void", [("dm", "paste {first}: 3")]),
    ("ann", "{first}'s sheet", [("dm", "FIGHT"), ("dm", "/attack character:Shark target:{first}")]),
    ("dm", "{first}", [("dm", "FIGHT"), ("dm", "/fight remove name:{first}"), ("ann", "/attack target:Shark")]),
]


async def follow(table, speaker, line):
    person = getattr(table, speaker)
    if line == "FIGHT":
        await person("/fight start")
        return await person("/fight add creature:Shark hp:99")
    if line.startswith("paste "):
        return await person.press(await person.paste(line.removeprefix("paste ")), "Apply")
    return await person(line)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("typist", "expected", "steps"), SITUATIONS, ids=[steps[-1][1] for *_, steps in SITUATIONS])
async def test_a_hint_works_when_typed_as_shown(table, seed, typist, expected, steps):
    names = dict(zip(("first", "second"), random.Random(f"{seed}{steps}").sample(NAMES, 2), strict=True))
    await table.ann("/character add thac0:20 weapon:dagger", name=names["first"])
    for speaker, line in steps:
        answer = await follow(table, speaker, line.format(**names))
    (hint,) = HINT.findall(answer.text)
    result = await getattr(table, typist)(hint)
    assert expected.format(**names) in result.text.replace("\N{ASTERISK OPERATOR}", "*") and (
        not result.private or hint.startswith("/fight add")
    ), (hint, result)


def test_no_hint_in_the_games_source_runs_on_into_its_sentence():
    source = "".join(
        path.read_text(encoding="utf-8") for path in (Path(__file__).parents[2] / "bot/cogs").rglob("*.py")
    )
    # Backticks show where a command ends, so a sentence may go on after them.
    hints = re.findall(r'(?<!`)/[a-z]+(?: [a-z]+)? [a-z_]+:[^ "][^"\n]*"', source)
    assert len(hints) >= 9 and [hint for hint in hints if re.search(r'[.;] |[.]"', hint)] == []
