title: A reminder is put off after it arrives
timezone: Europe/Berlin
start: 2027-03-02 09:00

person_messages:
  - {at: 09:00, text: Remind me in 20 minutes to take the bread out}
  - {at: 09:21, text: Remind me again in 10 minutes}

expect:
  posts:
    - {contains: bread, at: 09:20}
    - {contains: bread, at: 09:31}
    - {unprompted: true, count: 2}
