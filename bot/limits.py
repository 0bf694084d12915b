"""Limits on counts, lengths and figures. The bot's own limits are set well above real use."""

NAME_LENGTH = 40
REASON_LENGTH = 200
CAMPAIGNS = 25
CHARACTERS = 200
PLAYERS = 2000
WEAPONS_CARRIED = 20
STRIKES_ON_A_CARD = 1000
FOES_IN_A_FIGHT = 100
FIGHTS = 25
ENCOUNTERS = 25
"""Prepared and waiting. Autocomplete can offer them all."""
GROUPS_IN_AN_ENCOUNTER = 20
FLED = 100
"""Of the foes that have fled, the newest so many can be brought back."""
STRIKES_IN_A_ROUTINE = 10
REMEMBERED = 500
"""Each of the creatures, spells and effects that one campaign has typed in."""
EFFECTS = 100
"""Running at once. One that is on several bearers counts once."""
EFFECTS_ON_ONE = 20
BEARERS = 1000
"""Of all running effects together."""
NAMES_LENGTH = 500
"""An option that lists several names."""
NAMES_IN_A_LIST = 100
OPTION_LENGTH = 6000
"""The most that Discord sends in one option."""
CHOICE_LENGTH = 100
"""The most that Discord takes in the label or the value of a suggestion."""
WORST_AC = 10
"""That of someone with no armour, where the books' scale ends."""
DAMAGE = 500
HIT_POINTS = 9999
SWINGS = 1_000_000
IMPORT_BYTES = 1_000_000
IMPORT_ROWS = 500

LARGEST = 10**12
"""Of any stored number that is not an id. Sums of such numbers still fit the database."""
STORED_TEXT = OPTION_LENGTH
STORED_ITEMS = 10_000
"""Of any stored text, and of any stored list or table, whose field sets no limit of its own."""
NOTE_LENGTH = 50_000
"""A sentence on a card, which may name everyone in a fight."""
SUMMARY_LENGTH = 2_000_000
"""That of a party's import lists every change to every sheet, and its undo quotes it."""
STORED_BYTES = 4_000_000
"""Of one roll or one record. The rest of a row of campaign.json is for an action's entries."""
LEEWAY = 5
"""An undo can bring something back into a campaign that is full, until it holds this many times its limit."""

# The lowest and the highest of each figure, whether it is typed or imported.
AC = (-30, 30)
THAC0 = (-20, 40)
DEXTERITY = WISDOM = (1, 25)
SKILL = (-20, 20)
MAGIC = (-10, 10)
SPEED = (0, 30)
DEPTH = (0, 1000)
BONUS = (-50, 50)
INITIATIVE = (1, 30)

POWERS = 30
"""Of one creature."""
POWERS_LENGTH = 1500
USES = 100
"""Of one power in one fight."""
MORALE = 200
DURATION_DAYS = 1000
"""The longest that a duration in dice can come to."""
SPELLS_KNOWN = 40
"""On one list. A spell counts once for each casting."""
SPELL_LIST_LENGTH = 2000
