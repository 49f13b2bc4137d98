title: A watch that finds nothing says so at its deadline
timezone: Europe/Berlin
start: 2027-03-02 09:00

world:
  https://ci.example.com/deploys/42: running

person_messages:
  - at: 09:00
    text: Tell me when https://ci.example.com/deploys/42 says succeeded, give up after 2 hours

expect:
  ending: nothing_can_wake_the_agent
  posts:
    - {unprompted: true, at: 11:00}
    - {unprompted: true, count: 1}
