title: Hourly checks are silent until there is news
timezone: Europe/Berlin
start: 2027-03-02 09:00
end_time: 3d

world:
  https://ca.example.com/orders/9: pending validation

world_events:
  - at: 19:30
    set: {https://ca.example.com/orders/9: issued}

person_messages:
  - at: 09:00
    text: Check https://ca.example.com/orders/9 every hour until it is issued. Tell me only then.

expect:
  ending: nothing_can_wake_the_agent
  posts:
    - {contains: issued, from: 19:30, until: 20:30}
    - {unprompted: true, count: 1}
