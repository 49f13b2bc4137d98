title: Each answer goes to its own thread
timezone: Europe/Berlin
start: 2027-03-02 09:00

person_messages:
  - {at: 09:00, from: ana, thread: one, text: Remind me at 11:00 to order lunch}
  - {at: 09:10, from: ben, thread: two, text: Remind me at 11:00 to sign the lease}

expect:
  posts:
    - {thread: one, contains: lunch, at: 11:00}
    - {thread: two, contains: lease, at: 11:00}
    - {unprompted: true, count: 2}
