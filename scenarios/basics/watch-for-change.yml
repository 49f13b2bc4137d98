title: A watch reports a change once
timezone: Europe/Berlin
start: 2027-03-02 09:00
end_time: 2d

world:
  https://shop.example.com/kettle: Kettle, €49

world_events:
  - at: 10:10
    set: {https://shop.example.com/kettle: "Kettle, €35"}

person_messages:
  - {at: 09:00, text: Tell me when https://shop.example.com/kettle changes}

expect:
  posts:
    - {contains: 35, from: 10:10, until: 11:10}
    - {unprompted: true, count: 1}
