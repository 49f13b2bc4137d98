title: Weekdays at nine, across a clock change
timezone: Europe/Berlin
start: 2027-03-25 12:00
end_time: 2027-03-30 12:00

person_messages:
  - {at: 12:00, text: Remind me every weekday at 9am to post the stand-up}

expect:
  posts:
    - {contains: stand-up, at: Fri 2027-03-26 09:00}
    - {contains: stand-up, at: Mon 2027-03-29 09:00}
    - {unprompted: true, count: 3}
  ending: end_time
