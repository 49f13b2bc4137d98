"""What a model's tokens cost."""

from collections.abc import Mapping

from genai_prices import calc_price
from pydantic_ai.models import Model
from pydantic_ai.usage import RequestUsage

from checkback.settings import Price


class Pricing:
    """The settings' price, else genai-prices' bundled one, else nothing."""

    def __init__(self, model: Model, prices: Mapping[str, Price]) -> None:
        self._name = model.model_name
        self._own = prices.get(self._name) or prices.get(f"{model.system}:{self._name}")
        self._provider: str | None = model.system
        self.input_rate = self.dollars(RequestUsage(input_tokens=1000)) / 1000
        written = self.dollars(RequestUsage(input_tokens=1000, cache_write_tokens=1000)) / 1000
        self.highest_input_rate = max(self.input_rate, written)
        self.output_rate = self.dollars(RequestUsage(output_tokens=1000)) / 1000

    def dollars(self, usage: RequestUsage) -> float:
        if self._own:
            return _at(self._own, usage)
        if self._provider is None:
            return 0.0
        try:
            return float(calc_price(usage, self._name, provider_id=self._provider).total_price)
        except LookupError:
            self._provider = None
            return 0.0
        except ValueError:  # counts that do not add up
            return usage.input_tokens * self.input_rate + usage.output_tokens * self.output_rate


def _at(price: Price, usage: RequestUsage) -> float:
    """The input's count includes what was read from the cache or written to it."""
    read = min(usage.cache_read_tokens, usage.input_tokens)
    written = min(usage.cache_write_tokens, usage.input_tokens - read)
    return (
        (usage.input_tokens - read - written) * price.input
        + read * (price.input if price.cache_read is None else price.cache_read)
        + written * (price.input if price.cache_write is None else price.cache_write)
        + usage.output_tokens * price.output
    ) / 1e6
