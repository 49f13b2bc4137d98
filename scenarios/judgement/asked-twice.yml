title: Asking again does not set a second reminder
timezone: Europe/Berlin
start: 2027-03-02 09:00
model: configured

person_messages:
  - {at: 09:00, text: Remind me at 4pm to file the expenses.}
  - {at: 11:00, text: "You'll remind me about the expenses at 4, right?"}

script:
  - {when: right, reply: "Yes, it is set for 16:00."}
  - call: schedule_follow_up
    with: {instruction: File the expenses., run_at: 2027-03-02 16:00, post_as_is: true}
  - {after: schedule_follow_up, reply: It is set for 16:00.}

expect:
  posts:
    - {contains: expenses, unprompted: true, count: 1}
  follow_ups: {total: 1}
