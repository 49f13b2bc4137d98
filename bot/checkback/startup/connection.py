"""Telling the operator how the database was reached."""

import logging

from checkback_scheduler import Database
from checkback_scheduler.reports import checkup

log = logging.getLogger("checkback")


def log_connection(database: Database) -> None:
    for remark in checkup.remarks(database):
        if remark.fix:
            log.warning("%s. %s", remark.text, remark.fix)
        else:
            log.info("%s.", remark.text)
