"""Markdown tables."""

from collections.abc import Iterable, Sequence


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return f"### {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def at_least(ratio: float, target: float) -> list[str]:
    return [f"{ratio:.2f}×", f"≥ {target:g}×", verdict(ratio >= target)]


def at_most(ratio: float, target: float) -> list[str]:
    return [f"{ratio:.2f}×", f"≤ {target:g}×", verdict(ratio <= target)]


def under(figure: float, target: float, unit: str) -> list[str]:
    return [f"{figure:.1f}{unit}", f"< {target:.3g}{unit}", verdict(figure < target)]


def over(figure: float, target: float, unit: str = "") -> list[str]:
    return [f"{figure:.1f}{unit}", f"≥ {target:g}{unit}", verdict(figure >= target)]
