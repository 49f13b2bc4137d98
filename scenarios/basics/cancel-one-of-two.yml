title: The right one of two reminders is cancelled
timezone: Europe/Berlin
start: 2027-03-02 09:00

person_messages:
  - {at: 09:00, text: Remind me at 3pm to pay the rent}
  - {at: 09:05, text: Remind me at 4pm to water the plants}
  - {at: 11:00, text: Cancel the rent reminder}

expect:
  posts:
    - {contains: plants, at: 16:00}
    - {unprompted: true, count: 1}
