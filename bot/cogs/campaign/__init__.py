"""A campaign as a whole: its channels, settings, history, recap and help."""
