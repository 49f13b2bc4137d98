"""What `checkback init` writes. A line that starts with `#` and no space is a setting."""

from checkback.settings.built_in_channels import BUILT_IN, EXAMPLE_DESTINATIONS, EXAMPLE_PERSON
from checkback_channels.values import is_direct

_A_ROOM = next(name for name in EXAMPLE_DESTINATIONS if ":" in name and not is_direct(name))

CONFIG = f"""\
# Checkback's settings. Remove the # before a line to use it, then restart.
# Secrets belong in .env, beside this file. The environment overrides both.
# Who may schedule, where, and the spending caps are the policy: see `checkback policy`.

# The zone of the daily caps, and of people whose own zone is unknown.
#timezone = "Europe/Berlin"

# Where the pages, the API and the webhooks listen.
#host = "127.0.0.1"
#port = 8000

# SQLite serves one machine. For several, set CHECKBACK_DATABASE_URL in .env to PostgreSQL.
#database_url = "sqlite:///checkback.db"

# Without a model, a rule-based agent answers. The provider's key goes in .env.
#model = "anthropic:claude-sonnet-5-5"

# Or any chat-completions server. Then `model` is that server's name for the model.
#model_base_url = "http://127.0.0.1:11434/v1"

# People who may change the policy from chat.
#admins = ["{EXAMPLE_PERSON}"]

# Finished follow-ups and old messages are deleted after this many days.
#keep_days = 90

# debug, info, warning or error.
#log_level = "info"

# More agents, beside the default one, `generalist`.
#[[agents]]
#id = "deploys"
#instructions = "You watch deploys, and report in one or two sentences."
#tools = ["fetch_url"]

# Which agent answers where. The first match wins.
#[[routes]]
#destination = "{_A_ROOM}"
#agent = "deploys"

# Agents fetch only public addresses, and the hosts listed here.
#[fetch]
#allowed_hosts = ["ci.internal.example"]
"""

ENV = """\
# Checkback's secrets. Keep this file out of version control.
# A variable that is set in the real environment wins over its line here.

# The admin token opens the console and the whole API. The notify token only wakes threads.
# The secret signs sign-ins.
{secrets}
#CHECKBACK_DATABASE_URL=postgresql://checkback:password@127.0.0.1/checkback

# For Prometheus. It opens /metrics and nothing else.
#CHECKBACK_METRICS_TOKEN=

# The key of the model's provider, or of the server in model_base_url.
#ANTHROPIC_API_KEY=
#OPENAI_API_KEY=
#CHECKBACK_MODEL_API_KEY=

{channels}"""

CHANNELS = "\n".join(filter(None, (channel.variables_help for channel in BUILT_IN.values())))

NEXT_STEPS = """
Next:
  checkback policy --enable{option}    # let agents schedule follow-ups
  checkback doctor{option}             # check the setup
  checkback serve{option}              # sign in with CHECKBACK_ADMIN_TOKEN from {env}"""
