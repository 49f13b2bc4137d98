title: An event is awaited, and another service's does not count
timezone: Europe/Berlin
start: 2027-03-02 09:00
model: configured

events:
  deploy_finished: Sent by CI when any deploy ends, with the service's name and the outcome.

person_messages:
  - {at: 09:00, text: Tell me when the deploy of billing has finished.}

triggers:
  - {when: {time: 09:12}, emit: deploy_finished, body: "search: succeeded"}
  - {when: {time: 09:31}, emit: deploy_finished, body: "billing: rolled back"}

script:
  - {when: rolled back, reply: The deploy of billing was rolled back.}
  - call: watch
    with: {instruction: Say how it ended., event: deploy_finished, contains: billing}
  - {after: watch, reply: I'll tell you when it ends.}

expect:
  posts:
    - {contains: roll, at: 09:31}
    - {unprompted: true, count: 1}
