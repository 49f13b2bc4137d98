"""Coming back later: setting follow-ups and watches in a turn, and changing them afterwards."""
