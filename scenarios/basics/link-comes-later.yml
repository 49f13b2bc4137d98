title: A link that is given after the request is used
timezone: Europe/Berlin
start: 2027-03-02 09:00

world:
  https://ci.example.com/deploys/77: failed at the migration step

person_messages:
  - {at: 09:00, text: Check the deploy in 10 minutes}
  - {at: 09:03, text: "Here it is: https://ci.example.com/deploys/77"}

expect:
  posts:
    - {contains: migration, unprompted: true, at: 09:10, count: 1}
