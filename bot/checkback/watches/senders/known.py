"""Each sender: its proof, where it names its kind, and how a repeat is told."""

import hashlib
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import parse_qs

from checkback.watches.reading import json_in
from checkback.watches.senders import proofs
from checkback.watches.senders.proofs import Headers

MAX_BODY_BYTES = 5_000_000

_A_KIND = re.compile(r"[\w.:/-]{1,64}", re.ASCII)


@dataclass(frozen=True)
class Delivery:
    """A proven request, as it is stored."""

    text: str
    kind: str | None
    identities: Sequence[str]
    """It is a repeat if any of these was seen before."""


@dataclass(frozen=True)
class Sender:
    """One service's webhooks.

    `kind_at` and `id_at` are places: a header's name, or `$` and a path through the body.
    """

    prove: Callable[[str, Headers, bytes], None]
    """Takes the secret. Raises `Unproven`."""
    kind_at: str
    usual_kinds: Sequence[str]
    id_at: Sequence[str]
    signs_its_id: bool = False
    """If not, a replay could bear a new id, so the same body is a repeat too."""

    def read(self, headers: Headers, body: bytes) -> Delivery:
        text = body.decode("utf-8-sig", errors="replace")
        if text.startswith("payload="):  # GitHub's default is a form with this one field
            text = parse_qs(text, errors="replace").get("payload", [""])[0]
        places = [self.kind_at, *self.id_at]
        data = json_in(text) if any(place.startswith("$") for place in places) else []
        kind, *ids = (_at(place, headers, data[0] if data else None) for place in places)
        identities = [f"{place}/{id}" for place, id in zip(self.id_at, ids, strict=True) if id]
        if not (identities and self.signs_its_id):
            identities.append(hashlib.sha256(body).hexdigest())
        return Delivery(text, kind if _A_KIND.fullmatch(kind) else None, identities)


def _at(place: str, headers: Headers, value: Any) -> str:
    if not place.startswith("$"):
        return headers.get(place, "")
    if place == "$alerts":
        return _alerts(value)
    for step in place[1:].split("."):
        value = value.get(step) if isinstance(value, dict) else None
    return str(value) if isinstance(value, str | int) else ""


def _alerts(body: Any) -> str:
    """Grafana has no id, and sends a firing group again every few hours with fresh values."""
    try:
        alerts = [(a["fingerprint"], a["status"], a["startsAt"]) for a in body["alerts"]]
        return json.dumps([body.get("groupKey"), sorted(alerts)]) if alerts else ""
    except (KeyError, TypeError):
        return ""


def _hex(header: str, prefix: str = "", algorithm: str = "sha256") -> Callable[..., None]:
    return partial(proofs.hexadecimal, header, prefix, algorithm)


SENDERS = {
    "github": Sender(
        _hex("X-Hub-Signature-256", "sha256="),
        "X-GitHub-Event",
        ["pull_request", "workflow_run", "deployment_status"],
        ["X-GitHub-Delivery"],
    ),
    "gitlab": Sender(
        proofs.gitlab,
        "$object_kind",
        ["merge_request", "pipeline", "deployment"],
        ["webhook-id", "Idempotency-Key"],
    ),
    "sentry": Sender(
        _hex("Sentry-Hook-Signature"), "Sentry-Hook-Resource", ["issue"], ["Request-ID"]
    ),
    "vercel": Sender(
        _hex("x-vercel-signature", algorithm="sha1"),
        "$type",
        ["deployment.succeeded", "deployment.error", "deployment.canceled"],
        ["$id"],
    ),
    "pagerduty": Sender(
        _hex("X-PagerDuty-Signature", "v1="),
        "$event.event_type",
        ["incident.triggered", "incident.resolved"],
        ["$event.id", "X-Webhook-Id"],
    ),
    "grafana": Sender(proofs.grafana, "$status", ["firing", "resolved"], ["$alerts"]),
    "stripe": Sender(proofs.stripe, "$type", [], ["$id"], signs_its_id=True),
    "standard": Sender(proofs.standard, "$type", [], ["webhook-id"], signs_its_id=True),
}
