"""One action's transaction: who may act, whom a name means, and the history."""
