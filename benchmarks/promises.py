"""Recall and false alarms of the promise detector: python benchmarks/promises.py FILE.jsonl

Prints counts only, so that a held-out set stays unseen.
"""

import argparse
import json
from pathlib import Path

from checkback.dispatch.turn.promises import promises_to_return


def flagged(replies: list[dict], promise: bool) -> str:
    texts = [reply["text"] for reply in replies if reply["promise"] is promise]
    count = sum(map(promises_to_return, texts))
    return f"{count}/{len(texts)} ({count / len(texts):.1%})" if texts else "none"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help='lines of {"text", "promise", "language"}')
    path = parser.parse_args().file
    try:
        lines = path.read_text(encoding="utf-8").split("\n")
        replies = [json.loads(line) for line in lines if line.strip()]
    except (OSError, ValueError) as error:
        parser.error(f"{path}: {error}")
    print(f"{'language':<10}{'recall':<20}false alarms")
    for language in ["all", *sorted({reply["language"] for reply in replies})]:
        chosen = [reply for reply in replies if language in ("all", reply["language"])]
        print(f"{language:<10}{flagged(chosen, True):<20}{flagged(chosen, False)}")


if __name__ == "__main__":
    main()
