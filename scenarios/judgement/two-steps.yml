title: One wait leads to the next
timezone: Europe/Berlin
start: 2027-03-02 09:00
model: configured

world:
  https://ci.example.com/staging: running
  https://ci.example.com/production: queued

person_messages:
  - at: 09:00
    text: >-
      Check https://ci.example.com/staging in 20 minutes and tell me. If it succeeded, check
      https://ci.example.com/production an hour after that, and tell me again.

world_events:
  - {at: 09:15, set: {https://ci.example.com/staging: succeeded}}
  - {at: 10:05, set: {https://ci.example.com/production: rolled back}}

script:
  - {when: Check staging., call: fetch_url, with: {url: "https://ci.example.com/staging"}}
  - {when: Check production., call: fetch_url, with: {url: "https://ci.example.com/production"}}
  - after: fetch_url
    when: succeeded
    call: schedule_follow_up
    with: {instruction: Check production., delay_minutes: 60}
  - {after: fetch_url, reply: Production was rolled back.}
  - {after: schedule_follow_up, when: "10:20", reply: Staging succeeded. Production is next.}
  - {after: schedule_follow_up, reply: I'll look in 20 minutes.}
  - {call: schedule_follow_up, with: {instruction: Check staging., delay_minutes: 20}}

expect:
  posts:
    - {contains: succe, at: 09:20}
    - {contains: roll, at: 10:20}
    - {unprompted: true, count: 2}
