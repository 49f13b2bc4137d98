title: A reminder for something that got done is dropped
timezone: Europe/Berlin
start: 2027-03-02 09:00
model: configured

person_messages:
  - {at: 09:00, text: "If I haven't told you by 3pm that I sent the contract, remind me."}
  - {at: 13:00, text: The contract went out just now.}

script:
  - {when: went out, call: cancel_follow_up, with: {id: contract}}
  - {after: cancel_follow_up, reply: "Good, no reminder then."}
  - call: schedule_follow_up
    with: {instruction: Remind them of the contract., run_at: 2027-03-02 15:00, key: contract}
  - {after: schedule_follow_up, reply: I'll ask at 15:00.}

expect:
  silence:
    - from: 09:00
  follow_ups: {total: {at_least: 1}, pending: 0}
