"""From settings to a running bot: collecting its parts, checking them and connecting them."""
