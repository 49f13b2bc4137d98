"""Webhooks as each sender signs them. Where a sender has a library, that library signs."""

import base64
import hashlib
import hmac
import json
import time
import uuid
from datetime import UTC, datetime

from standardwebhooks import Webhook
from stripe import WebhookSignature

SECRET = "whsec_" + base64.b64encode(b"a secret that only these tests use").decode()


def _hex(secret, body, algorithm=hashlib.sha256):
    return hmac.new(secret.encode(), body, algorithm).hexdigest()


def signed(sender, payload, *, secret=SECRET, kind="", id=None, at=None):
    """The arguments of a POST: `data` and `headers`."""
    body = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    id, at = id or str(uuid.uuid4()), int(at or time.time())
    match sender:
        case "github":
            proof = {"X-Hub-Signature-256": f"sha256={_hex(secret, body)}"}
            proof |= {"X-GitHub-Delivery": id, "X-GitHub-Event": kind}
        case "old gitlab":
            proof = {"X-Gitlab-Token": secret, "Idempotency-Key": id}
        case "sentry":
            proof = {"Sentry-Hook-Signature": _hex(secret, body), "Request-ID": id}
            proof["Sentry-Hook-Resource"] = kind
        case "vercel":
            proof = {"x-vercel-signature": _hex(secret, body, hashlib.sha1)}
        case "pagerduty":
            both = f"v1={_hex('the old secret', body)}, v1={_hex(secret, body)}"
            proof = {"X-PagerDuty-Signature": both, "X-Webhook-Id": id}
        case "grafana":
            proof = {"X-Grafana-Alerting-Signature": _hex(secret, body)}
        case "timed grafana":
            proof = {"X-Grafana-Alerting-Signature": _hex(secret, f"{at}:".encode() + body)}
            proof["X-Grafana-Alerting-Timestamp"] = str(at)
        case "stripe":
            signature = WebhookSignature._compute_signature(f"{at}.{body.decode()}", secret)
            proof = {"Stripe-Signature": f"t={at},v1={'0' * 64},v1={signature},v0=old"}
        case "standard" | "gitlab":
            signature = Webhook(secret).sign(id, datetime.fromtimestamp(at, UTC), body.decode())
            proof = {"webhook-id": id, "webhook-timestamp": str(at)}
            proof["webhook-signature"] = f"v1a,c2lnbmVk {signature}"
    return {"data": body, "headers": {"Content-Type": "application/json", **proof}}
