"""The exceptions that a bot survives and logs, kept for a test to raise."""

import logging
from typing import Self


class Faults(logging.Handler):
    """Collects logged exceptions while it is entered."""

    def __init__(self) -> None:
        super().__init__()
        self._caught: list[BaseException] = []

    def __enter__(self) -> Self:
        logging.getLogger("checkback").addHandler(self)
        return self

    def __exit__(self, *_: object) -> None:
        logging.getLogger("checkback").removeHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info and record.exc_info[1]:
            self._caught.append(record.exc_info[1])

    def raise_first(self) -> None:
        caught, self._caught = self._caught, []
        if caught:
            raise caught[0]
