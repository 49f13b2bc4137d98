title: '"stop" ends a repeat at once'
timezone: Europe/Berlin
start: 2027-03-02 09:00

person_messages:
  - {at: 09:00, text: Remind me every hour to drink water}
  - {at: 12:30, text: stop}

expect:
  ending: nothing_can_wake_the_agent
  posts:
    - {contains: water, at: 12:00}
  silence:
    - from: 12:30
