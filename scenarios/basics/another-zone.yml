title: A time in another zone
timezone: Europe/Berlin
start: 2027-03-02 09:00

person_messages:
  - {at: 09:00, text: Remind me at 3pm UTC to join the call}

expect:
  posts:
    - {contains: call, unprompted: true, at: 2027-03-02 15:00 UTC, count: 1}
