"""The admin console at /admin."""

from checkback.http.console import changes, follow_ups, log, overview, people, policy

routes = [
    *overview.routes,
    *follow_ups.routes,
    *changes.routes,
    *policy.routes,
    *people.routes,
    *log.routes,
]
