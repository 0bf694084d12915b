"""`pick` at the prompt, where a spell takes several targets."""

import pytest

from bot.app.offline.prompt import Prompt


@pytest.fixture
async def type_line(table, dm, capsys):
    await table.ann("/character add name:Odile class:cleric level:5 hp:27 weapon:staff")
    await dm("/fight start", 10)
    await dm("/fight add creature:Sahuagin count:14")
    prompt = Prompt(table.server)

    async def type_line(line):
        await prompt.run_line(line)
        return capsys.readouterr().out

    await type_line("press My turn")
    await type_line("pick Hold person")
    return type_line


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [("Sahuagin 2", [2]), ("Sahuagin 2, sahuagin 14, Sahuagin 2", [2, 14]), ("On Sahuagin 1-2, 4", [1, 2, 4])],
)
async def test_the_spell_falls_on_those_typed(type_line, typed, numbers):
    await type_line(f"pick {typed}")
    card = (await type_line("press Cast")).partition("Odile casts Hold person")[2]
    saved = [n for n in range(1, 15) if f"Sahuagin {n} saves" in card or f"Sahuagin {n} fails" in card]
    assert saved == numbers, card


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("Sahuagin 1-4", "That menu takes up to 3.\n\n"),
        ("Sahuagin 2, Punch", 'There is no target called "Punch".\n\n'),
    ],
)
async def test_a_list_that_the_menu_cannot_take_changes_nothing(type_line, typed, answer):
    assert await type_line(f"pick {typed}") == answer
