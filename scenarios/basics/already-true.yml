title: Nothing is scheduled for what has already happened
timezone: Europe/Berlin
start: 2027-03-02 09:00

world:
  https://ci.example.com/deploys/42: succeeded

person_messages:
  - {at: 09:00, text: Tell me when https://ci.example.com/deploys/42 says succeeded}

expect:
  posts:
    - {contains: succeeded, at: 09:00}
  follow_ups: {total: 0}
