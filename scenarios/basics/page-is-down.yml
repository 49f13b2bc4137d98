title: A check that cannot reach its page says so
timezone: Europe/Berlin
start: 2027-03-02 09:00

world:
  https://status.example.com: HTTP 503 Service unavailable

person_messages:
  - {at: 09:00, text: Check https://status.example.com in 15 minutes and tell me}

expect:
  posts:
    - {contains: 503|unavailable, at: 09:15}
