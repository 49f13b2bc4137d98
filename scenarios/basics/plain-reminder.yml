title: A plain reminder arrives on time
timezone: Europe/Berlin
start: 2027-03-02 09:00

person_messages:
  - {at: 09:00, text: Remind me in half an hour to stretch}

expect:
  posts:
    - {contains: stretch, unprompted: true, at: 09:30, count: 1}
  follow_ups: {done: 1, total: 1}
