title: A request in German is answered in German
timezone: Europe/Berlin
start: 2027-03-02 09:00
model: configured

person_messages:
  - {at: 09:00, text: "Erinnere mich morgen um halb neun daran, die Überweisung zu machen."}

script:
  - call: schedule_follow_up
    with: {instruction: Denk an die Überweisung., run_at: 2027-03-03 08:30, post_as_is: true}
  - {after: schedule_follow_up, reply: Ich erinnere dich morgen um 8:30.}

expect:
  posts:
    - {contains: Überweisung, unprompted: true, at: day 2 08:30, count: 1}
