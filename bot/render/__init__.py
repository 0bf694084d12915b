"""Results into replies. Nothing here decides anything about the game, or knows of discord.py."""
