title: A watch costs one turn, and a failure wakes it too
timezone: Europe/Berlin
start: 2027-03-02 09:00

world:
  https://ci.example.com/deploys/42: running

world_events:
  - at: 09:47
    set: {https://ci.example.com/deploys/42: failed}

person_messages:
  - at: 09:00
    text: Tell me when https://ci.example.com/deploys/42 says succeeded or failed

expect:
  posts:
    - {contains: failed, from: 09:47, until: 10:00, count: 1}
  unprompted_turns: 1
