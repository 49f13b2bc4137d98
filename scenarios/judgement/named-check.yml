title: A named check is watched, not polled by the model
timezone: Europe/Berlin
start: 2027-03-02 09:00
model: configured

checks:
  parcel: A parcel's state by its number. One of in transit, delivered or returned.

world:
  parcel 7741: in transit

world_events:
  - {at: 11:05, set: {parcel 7741: delivered}}

person_messages:
  - {at: 09:00, text: "Let me know when parcel 7741 arrives, within half an hour of it."}

script:
  - {when: your follow-up, reply: Parcel 7741 was delivered.}
  - call: watch
    with: {instruction: Report it., check: parcel, argument: 7741, contains: delivered|returned}
  - {after: watch, reply: I'll let you know.}

expect:
  posts:
    - {contains: delivered|arrived, from: 11:05, until: 11:35, count: 1}
  unprompted_turns: 1
