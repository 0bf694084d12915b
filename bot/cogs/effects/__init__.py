"""Effects, saves, damage, healing and the game clock."""
