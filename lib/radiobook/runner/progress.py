"""Lines that say how far long work has come."""

import time

FIRST_SECONDS, MOST_SECONDS = 4, 30


class Progress:
    """Says where each piece of work is, whenever nothing has been said for a while.

    Plain lines suit a terminal and a log alike. The pauses grow, to keep a long log short.
    """

    def __init__(self) -> None:
        self.places: dict[str, str] = {}
        self._start = self._last = time.monotonic()

    @property
    def seconds_to_next(self) -> float:
        pause = min(max((self._last - self._start) / 5, FIRST_SECONDS), MOST_SECONDS)
        return max(self._last + pause - time.monotonic(), 0)

    def say(self, line: str) -> None:
        print(line, flush=True)
        self._last = time.monotonic()

    def say_places(self) -> None:
        self._last = time.monotonic()
        for name, place in self.places.copy().items():
            self.say(f"  {self._last - self._start:.0f} s  {name}: {place}")
