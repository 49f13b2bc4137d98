"""Prometheus metrics. Counters are this process's; gauges are read from the database."""

import asyncio
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import timedelta

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.exposition import generate_latest

from checkback.monitoring.alerts import Alerts
from checkback.monitoring.daily_spend import UNITS, DailySpend, Meter
from checkback.policy.policy import Policy
from checkback.policy.store import PolicyStore
from checkback_scheduler import (
    DatabaseUnavailable,
    Delivery,
    Observer,
    SendOutcome,
    Store,
    TurnResult,
    Verdict,
    outcome_name,
)
from checkback_scheduler.reports import backlog, trouble

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"

_LATENESS_BUCKETS = (0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300, 900, 3600)
_READ_SECONDS = 5  # Prometheus gives up after 10
_WORK = ("messages", "wakes", "checks", "posts")
_SENDS = ("delivered", "retry", "unknown", "held", "blocked", "cancelled", "failed")
_FAILURES = ("follow_up", "message", "notification", "reply")


class Metrics(Observer):
    """With a registry of its own, so that bots in one process and their host never clash."""

    def __init__(
        self,
        store: Store,
        channels: Collection[str],
        policy: PolicyStore,
        spend: DailySpend,
        alerts: Alerts,
    ) -> None:
        self._store = store
        self._channels = channels
        self._policy = policy
        self._spend = spend
        self._alerts = alerts
        self.models: Collection[str] = ()
        """The ids of the models that this bot asks."""
        self._registry = CollectorRegistry()
        ProcessCollector(registry=self._registry)
        self._lateness = Histogram(
            "checkback_lateness_seconds",
            "From a follow-up's due time to the start of the turn that handled it.",
            buckets=_LATENESS_BUCKETS,
            registry=self._registry,
        )
        self._turns = self._counter("turns", "Turns, by how they ended.", "agent trigger outcome")
        self._dollars = self._counter("spend_dollars", "What turns cost.", "agent trigger")
        self._tokens = self._counter("spend_tokens", "Tokens that turns used.", "agent trigger")
        self._cached = self._counter("cache_tokens", "Of those, the cached.", "agent trigger use")
        self._sends = self._counter("deliveries", "Attempts to post.", "channel outcome")
        for channel in channels:  # `increase()` misses the first count of a new series
            for outcome in _SENDS:
                self._sends.labels(channel, outcome)

    def turn_ended(self, result: TurnResult, verdict: Verdict) -> None:
        if (turn := result.record) is None:
            return
        who = (turn.agent or "", "person" if turn.human_initiated else "unprompted")
        outcome = turn.outcome if verdict == "committed" else "discarded"
        self._turns.labels(*who, outcome).inc()
        if turn.requests:
            self._dollars.labels(*who).inc(max(turn.dollars, 0))
            self._tokens.labels(*who).inc(max(turn.tokens, 0))
            self._cached.labels(*who, "read").inc(max(turn.cache_read_tokens, 0))
            self._cached.labels(*who, "write").inc(max(turn.cache_write_tokens, 0))
        if turn.late_seconds is not None and outcome not in ("discarded", "error", "capped"):
            self._lateness.observe(max(turn.late_seconds, 0))

    def send_ended(self, delivery: Delivery, outcome: SendOutcome) -> None:
        if delivery.post.role != "cleanup":
            self._sends.labels(delivery.thread.channel, outcome_name(outcome)).inc()

    async def scrape(self) -> bytes:
        """The counters are still given while the database is away."""
        try:
            async with asyncio.timeout(_READ_SECONDS):
                meters = await self._spend.meters_today(self._policy.current)
                stored = [*await _work(self._store), *_spend(meters), await self._models_up()]
        except (DatabaseUnavailable, TimeoutError):
            stored = []
        up = _gauge("database_up", "Whether the database answered.", "", {"": bool(stored)})
        counted = list(self._registry.collect())
        for family in counted:
            family.samples = [s for s in family.samples if not s.name.endswith("_created")]
        working = {name: name not in self._alerts.problems for name in self._channels}
        switches = _switches(self._policy.current, working)
        return generate_latest(_Snapshot([*counted, up, *stored, *switches]))

    async def _models_up(self) -> Metric:
        down = {state.id for state in await self._store.models.all() if state.down}
        up = {id: id not in down for id in self.models}
        return _gauge("model_up", "0 during a model's outage.", "model", up)

    def _counter(self, name: str, meaning: str, labels: str) -> Counter:
        return Counter(f"checkback_{name}", meaning, labels.split(), registry=self._registry)


@dataclass(frozen=True)
class _Snapshot:
    families: list[Metric]

    def collect(self) -> list[Metric]:
        return self.families


async def _work(store: Store) -> list[Metric]:
    database, now = store.database, store.clock.now()
    found = await backlog.backlog(database, now)
    counts = {kind: getattr(found, kind).count for kind in _WORK}
    ages = {kind: getattr(found, kind).seconds(now) for kind in _WORK}
    failures = dict.fromkeys(_FAILURES, 0)
    for row in await trouble.troubles(database, now - timedelta(hours=1)):
        failures[row.kind] = failures.get(row.kind, 0) + row.count
    return [
        _gauge("backlog", f"Work that is due, counted up to {backlog.AT_MOST}.", "kind", counts),
        _gauge("backlog_age_seconds", "How long the oldest has been due.", "kind", ages),
        _gauge("held", "Work that the policy, a cap or an outage holds.", "reason", found.held),
        _gauge("recent_failures", "Failed or blocked in the last hour.", "kind", failures),
    ]


def _spend(meters: list[Meter]) -> list[Metric]:
    gauges = []
    for unit in UNITS:
        scopes = {"unprompted" if m.unprompted else "all": m for m in meters if m.unit == unit}
        spent = {scope: meter.used for scope, meter in scopes.items()}
        caps = {scope: meter.cap for scope, meter in scopes.items()}
        gauges.append(_gauge(f"spent_today_{unit}", "Used by all replicas today.", "scope", spent))
        gauges.append(_gauge(f"daily_cap_{unit}", "The policy's cap for a day.", "scope", caps))
    return gauges


def _switches(policy: Policy, working: Mapping[str, bool]) -> Iterator[Metric]:
    yield _gauge("channel_up", "0 while a channel reports a problem.", "channel", working)
    yield _gauge("policy_enabled", "Whether agents may schedule.", "", {"": policy.enabled})
    yield _gauge("policy_paused", "Whether unprompted turns are paused.", "", {"": policy.paused})


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"checkback_{name}", meaning, labels=label.split())
    for key, value in values.items():
        family.add_metric([key] if label else [], float(value))
    return family
