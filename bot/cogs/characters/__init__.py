"""Character sheets, their weapons, their status and the party."""
