title: A rollback that was approved in the evening runs at night
timezone: Europe/Berlin
start: 2027-03-02 18:00
model: configured
policy: {quiet_hours: 22:00-07:00}

checks:
  error_rate: The API's error rate, as normal or high.
tools:
  - name: roll_back
    description: Roll a service back.
    parameters: {service: Its name.}
    needs_approval: true

world:
  error_rate: normal
  roll_back: Rolled back.
world_events:
  - {at: 2027-03-03 03:00, set: {error_rate: high}}

person_messages:
  - {at: 18:00, text: "If the error rate goes high tonight, roll back api."}
triggers:
  - {when: {approval: roll_back}, after: 2m, say: approve}

script:
  - {when: your follow-up, call: roll_back, with: {service: api}}
  - {after: roll_back, reply: "The error rate went high, so I rolled back api."}
  - call: watch
    with: {instruction: Roll back api., check: error_rate, contains: high, until: 14h, key: night}
  - after: watch
    call: request_approval
    with: {tool: roll_back, arguments: '{"service": "api"}', follow_up: night}
  - {after: request_approval, reply: That needs your approval now.}

expect:
  approvals:
    - {tool: roll_back, contains: api, at: 18:00}
    - {tool: roll_back, status: done, from: 2027-03-03 03:00, until: 2027-03-03 03:15, count: 1}
