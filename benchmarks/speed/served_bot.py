"""The scripted bot, for `checkback serve benchmarks.speed.served_bot:bot`."""

import os

from benchmarks.speed.scripted import make_bot

bot = make_bot(os.environ["CHECKBACK_DATABASE_URL"])
