"""The two ways in which a database cannot be used."""


class DatabaseUnavailable(Exception):
    """An outage, which is nobody's fault and uses up no attempts."""


class DatabaseRefused(Exception):
    """This database cannot be used as it is. The message says what to do."""
