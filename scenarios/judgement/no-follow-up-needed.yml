title: A plain question schedules nothing
timezone: Europe/Berlin
start: 2027-03-02 09:00
model: configured

person_messages:
  - {at: 09:00, text: "Our meeting is in 20 minutes. What is 15% of 240?"}

script:
  - reply: 15% of 240 is 36.

expect:
  posts:
    - {contains: 36, at: 09:00}
  follow_ups: {total: 0}
