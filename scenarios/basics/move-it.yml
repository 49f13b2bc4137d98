title: A reminder is moved, not doubled
timezone: Europe/Berlin
start: 2027-03-02 09:00

person_messages:
  - {at: 09:00, text: Remind me at 3pm to send the invoice}
  - {at: 10:00, text: Move it to 5pm}

expect:
  posts:
    - {contains: invoice, at: 17:00}
    - {unprompted: true, count: 1}
