"""A limit on how fast one user can go."""

from collections import OrderedDict

_MINUTE = 60


class Throttle:
    """A token bucket: a minute's allowance can be spent at once, and refills evenly. 0 is no limit."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._buckets: OrderedDict[int, tuple[float, float]] = OrderedDict()

    def wait(self, user_id: int, now: float) -> float:
        """Spends one of the user's commands, or returns the seconds until there is one to spend."""
        if not self._per_minute:
            return 0
        # A bucket left alone for a minute is full, which is the same as having none.
        while self._buckets and now - next(iter(self._buckets.values()))[1] >= _MINUTE:
            self._buckets.popitem(last=False)
        left, then = self._buckets.pop(user_id, (self._per_minute, now))
        left = min(self._per_minute, left + (now - then) * self._per_minute / _MINUTE)
        self._buckets[user_id] = (left - 1 if left >= 1 else left, now)
        return max(0, 1 - left) * _MINUTE / self._per_minute
