"""The `sealegs` command: its settings, the live bot, the doctor and the offline table."""
