title: A later check reports what is true then
timezone: Europe/Berlin
start: 2027-03-02 09:00

world:
  https://ci.example.com/deploys/42: running

world_events:
  - at: 09:04
    set: {https://ci.example.com/deploys/42: succeeded}

person_messages:
  - at: 09:00
    text: Wait 5 minutes, then check https://ci.example.com/deploys/42 and tell me

expect:
  posts:
    - {contains: succeeded, at: 09:05, count: 1}
  unprompted_turns: 1
