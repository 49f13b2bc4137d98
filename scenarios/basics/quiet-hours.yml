title: A reminder waits for the end of quiet hours
timezone: Europe/Berlin
start: 2027-03-02 09:00

policy:
  quiet_hours: 22:00-07:00

person_messages:
  - {at: 12:00, text: Remind me at 23:30 to take the bins out}

expect:
  posts:
    - {contains: bins, unprompted: true, at: day 2 07:00, count: 1}
