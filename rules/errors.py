"""The one exception that the rules raise."""


class RulesError(ValueError):
    """A value that the rules cannot use. Its message is fit to show to a player."""
