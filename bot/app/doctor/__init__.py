"""`sealegs doctor`, which finds out why the bot does not work."""
