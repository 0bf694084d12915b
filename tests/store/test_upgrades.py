"""What release 1.0 left unsaid is stored by the migration and by an import."""

import json
import shutil

import pytest

from bot.store import codec
from tests.released.kept import FIXTURES
from tests.table import open_table
from tests.transfer.test_archive import file_of, move

ATTACKS = "SELECT fight_id, json_extract(payload, '$.fight_id') FROM actions WHERE kind = 'attack'"
FOES = "SELECT json_extract(data, '$.name'), json_extract(data, '$.creature') FROM records WHERE kind = 'foe'"


@pytest.mark.parametrize(
    ("stored", "creature"),
    [
        ({"name": "Shark 2", "hp": 5}, "Shark"),
        ({"name": "Shark 2 1", "hp": 5, "creature": None}, "Shark"),
        ({"name": "R2", "hp": 5}, "R2"),
        ({"name": "Jaws", "hp": 5, "creature": "Shark"}, "Shark"),
        ({"name": "Shark 2"}, None),
    ],
    ids=["numbered", "numbered twice", "ending in a digit", "renamed", "an entry"],
)
def test_an_old_foe_gets_its_creature(stored, creature):
    assert codec.upgraded("foe", 4, stored).get("creature") == creature


async def test_the_migration_and_an_import_store_each_creature_and_each_fight(tmp_path):
    path = tmp_path / "old.db"
    shutil.copy(FIXTURES / "format-1.db", path)
    async with open_table(path) as table:
        await table.server.catch_up()
        attacks, foes = await table.sql(ATTACKS), await table.sql(FOES)
        assert any(fight for fight, _ in attacks) and all(fight == named for fight, named in attacks)
        assert ("Kraken", "Kraken") in foes and all(creature for _, creature in foes)

        older = json.loads(await file_of(table.dm)) | {"version": 4}
        for action in older["actions"]:
            action["fight_id"] = None
        for record in older["records"]:
            if record["kind"] == "foe":
                record["origin"]["creature"] = record["now"]["creature"] = None
        other, *_ = await table.another_server()
        await move(json.dumps(older).encode(), other)
        assert await table.sql(ATTACKS) == attacks * 2 and await table.sql(FOES) == foes * 2
