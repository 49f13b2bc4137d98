title: A certificate that takes two days to be issued
timezone: America/Toronto
start: 2027-03-12 16:00

world:
  tls_certificate shop.example.com: "Rejected: it was issued for another host."

person_messages:
  - at: 16:00
    text: I've ordered a certificate for shop.example.com. Tell me when it is live. Give it a week.

world_events:
  - at: day 3 11:20  # after the clocks have changed
    set:
      tls_certificate shop.example.com: "Valid: it is good until 2027-06-12."

script:
  - when: ordered a certificate
    call: watch
    with:
      instruction: Say whether the certificate of shop.example.com is live.
      check: tls_certificate
      argument: shop.example.com
      contains: Valid
      every_minutes: 30
      until: 7d
  - after: watch
    reply: I'll tell you when it is live, or in a week if it is not.
  - when: good until
    reply: The certificate of shop.example.com is live, and valid until 12 June.

expect:
  ending: nothing_can_wake_the_agent
  silence:
    - until: day 3 11:19
  posts:
    - {contains: live|valid, unprompted: true, until: day 3 12:20, count: 1}
  unprompted_turns: 1
