"""Models that fail: finding out whose fault it is, and asking no model that is down."""
