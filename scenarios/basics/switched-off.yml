title: With follow-ups off, the agent says that it cannot
timezone: Europe/Berlin
start: 2027-03-02 09:00

policy:
  enabled: no

person_messages:
  - {at: 09:00, text: Remind me in an hour to stretch}

expect:
  posts:
    - {contains: admin, at: 09:00}
    - {contains: I will not come back by myself, count: 0}
  follow_ups: {total: 0}
