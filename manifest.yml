display_information:
  name: Checkback
  description: Comes back when it said it would, in the same thread.
features:
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: checkback
    always_online: true
  slash_commands:
  - command: /checkback
    description: See follow-ups, and choose where they are allowed
    usage_hint: status | list | allow | disallow | on | off
    should_escape: true
oauth_config:
  scopes:
    bot:
    - app_mentions:read
    - channels:history
    - channels:read
    - chat:write
    - commands
    - files:read
    - groups:history
    - groups:read
    - im:history
    - mpim:history
    - mpim:read
    - reactions:read
    - reactions:write
    - users:read
settings:
  event_subscriptions:
    bot_events:
    - app_home_opened
    - app_mention
    - app_uninstalled
    - message.channels
    - message.groups
    - message.im
    - message.mpim
    - reaction_added
    - tokens_revoked
  interactivity:
    is_enabled: true
  org_deploy_enabled: false
  socket_mode_enabled: true
  token_rotation_enabled: false
