"""The admin console at /admin."""

from checkback.http.console import (
    changes,
    events,
    follow_ups,
    held,
    log,
    overview,
    people,
    spend_page,
)
from checkback.http.console.acting import approvals, routines
from checkback.http.console.policy import page as policy

routes = [
    *overview.routes,
    *follow_ups.routes,
    *changes.routes,
    *held.routes,
    *events.routes,
    *approvals.routes,
    *routines.routes,
    *spend_page.routes,
    *policy.routes,
    *people.routes,
    *log.routes,
]
