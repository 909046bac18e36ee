"""The way from viser's callbacks to a page's one thread."""

import threading
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

Callback = Callable[[Any], Coroutine[Any, Any, None]]


class Inbox:
    """Actions in the order that they were asked for."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: list[tuple[object, Callable[[], None]]] = []

    def post(self, action: Callable[[], None], *, key: object = None) -> None:
        """An action replaces the one just before it if they share a `key`, so a drag never falls behind."""
        with self._lock:
            if key is not None and self._waiting and self._waiting[-1][0] == key:
                self._waiting.pop()
            self._waiting.append((key, action))

    def take(self) -> list[Callable[[], None]]:
        with self._lock:
            waiting, self._waiting = self._waiting, []
        return [action for _, action in waiting]

    def on_value(self, action: Callable[[Any], None]) -> Callback:
        """A callback that posts `action` with a control's new value, if a person set it."""

        async def callback(event: Any) -> None:  # viser keeps only coroutines in order.
            if event.client is not None:
                self.post(partial(action, event.target.value), key=action)

        return callback

    def on_click(self, action: Callable[[Any], None]) -> Callback:
        """A callback that posts `action` with the tab that asked for it."""

        async def callback(event: Any) -> None:
            self.post(partial(action, event.client))

        return callback
