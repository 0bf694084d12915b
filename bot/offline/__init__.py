"""The token-free table: the real bot on simcord, an offline Discord. Only `server` imports simcord."""
