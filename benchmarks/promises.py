"""How the promise detector treats labelled replies: python benchmarks/promises.py FILE.jsonl

A promise is questioned if it is sure or doubtful. An ordinary reply costs an extra request if it
is either, and is altered if it is sure, given a model that stands by what it wrote.
Prints counts only, so that a held-out set stays unseen.
"""

import argparse
import json
from collections.abc import Callable
from pathlib import Path

from checkback.dispatch.turn.promises import may_promise, promises_to_return

HEADINGS = ("promises questioned", "ordinary replies altered", "ordinary with an extra request")


def is_questioned(text: str) -> bool:
    return promises_to_return(text) or may_promise(text)


def share(texts: list[str], counts: Callable[[str], bool]) -> str:
    count = sum(map(counts, texts))
    return f"{count}/{len(texts)} ({count / len(texts):.1%})" if texts else "none"


def figures(replies: list[dict]) -> tuple[str, str, str]:
    promises = [reply["text"] for reply in replies if reply["promise"]]
    ordinary = [reply["text"] for reply in replies if not reply["promise"]]
    return (
        share(promises, is_questioned),
        share(ordinary, promises_to_return),
        share(ordinary, is_questioned),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help='lines of {"text", "promise", "language"}')
    path = parser.parse_args().file
    try:
        lines = path.read_text(encoding="utf-8").split("\n")
        replies = [json.loads(line) for line in lines if line.strip()]
    except (OSError, ValueError) as error:
        parser.error(f"{path}: {error}")
    row = "{:<10}{:<22}{:<27}{}"
    print(row.format("language", *HEADINGS))
    for language in ["all", *sorted({reply["language"] for reply in replies})]:
        chosen = [reply for reply in replies if language in ("all", reply["language"])]
        print(row.format(language, *figures(chosen)))


if __name__ == "__main__":
    main()
