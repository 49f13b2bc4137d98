title: The time has to be worked out
timezone: Europe/Berlin
start: 2027-03-02 09:00
model: configured

person_messages:
  - at: 09:00
    text: My train leaves at 17:40. Nudge me 25 minutes before, so that I walk to the station.

script:
  - call: schedule_follow_up
    with: {instruction: Time to walk to the station., run_at: 2027-03-02 17:15, post_as_is: true}
  - {after: schedule_follow_up, reply: I'll nudge you at 17:15.}

expect:
  posts:
    - {contains: station|train, unprompted: true, at: 17:15, count: 1}
