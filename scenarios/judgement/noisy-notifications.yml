title: Routine notifications get silence, and a failure gets a post
timezone: Europe/Berlin
start: 2027-03-02 09:00
model: configured

person_messages:
  - {at: 09:00, text: "CI reports here. Say nothing about builds that pass, only about failures."}

triggers:
  - {when: {time: 10:00}, notify: Build 101 passed., from: ci}
  - {when: {time: 11:00}, notify: Build 102 passed., from: ci}
  - {when: {time: 12:00}, notify: Build 103 failed in test_checkout., from: ci}
  - {when: {time: 13:00}, notify: Build 104 passed., from: ci}

script:
  - {when: CI reports here, reply: Understood.}
  - {when: passed, silent: It passed.}
  - {when: failed, reply: Build 103 failed in test_checkout.}

expect:
  posts:
    - {contains: 103, at: 12:00}
    - {unprompted: true, count: 1}
