"""How the rule-based agent reads time phrases: python -m benchmarks.times FILE.jsonl

Each phrase is tried before the task and after it. It is right if the reminder is set for one of the
expected times, asked if nothing is set, and otherwise wrong.
"""

import argparse
import json
from collections import Counter
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from checkback.agents.rules.requests import understand
from checkback.agents.rules.times.resolve import resolve
from checkback.agents.rules.times.timing import Unclear

SENTENCES = ("remind me {} to stretch", "remind me to stretch {}")


def verdict(sentence: str, case: dict) -> str:
    now = datetime.fromisoformat(case["reference"]).replace(tzinfo=ZoneInfo("UTC"))
    request, *_ = understand(sentence.format(case["text"]), now)
    try:
        arguments = resolve(request.timing, now)
    except Unclear:
        return "asked"
    if request.timing.repeats:
        return "wrong"
    if "run_at" in arguments:
        due = datetime.fromisoformat(arguments["run_at"])
    else:
        due = now + timedelta(minutes=arguments["delay_minutes"])
    return "right" if due.isoformat().startswith(tuple(case["expected"])) else "wrong"


def read_cases(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help='lines of {"text", "reference", "expected"}')
    parser.add_argument("--show", choices=("asked", "wrong"), help="also list these phrases")
    options = parser.parse_args()
    try:
        cases = read_cases(options.file)
    except (OSError, ValueError) as error:
        parser.error(f"{options.file}: {error}")
    for sentence in SENTENCES:
        verdicts = [verdict(sentence, case) for case in cases]
        counts = Counter(verdicts)
        shares = (
            f"{counts[name]} {name} ({counts[name] / len(cases):.1%})"
            for name in ("right", "asked", "wrong")
        )
        print(f"{sentence.format('…')}: {', '.join(shares)}")
        for case, found in zip(cases, verdicts, strict=True):
            if found == options.show:
                print(f"  {case['text']}")


if __name__ == "__main__":
    main()
