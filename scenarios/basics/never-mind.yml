title: '"Never mind" cancels it'
timezone: Europe/Berlin
start: 2027-03-02 09:00

person_messages:
  - {at: 09:00, text: Remind me in 2 hours to book the room}
  - {at: 09:20, text: Never mind}

expect:
  silence:
    - from: 09:00
  follow_ups: {cancelled: 1, total: 1}
