"""The offline table, which runs the same cogs on simcord."""
