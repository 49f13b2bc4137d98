title: A time past the limit on delays is reached in steps
timezone: Europe/Berlin
start: 2027-03-02 09:00

person_messages:
  - {at: 09:00, text: Remind me on 2027-05-10 at 10:00 to renew the domain}

expect:
  posts:
    - {contains: domain, at: 2027-05-10 10:00}
  silence:
    - until: 2027-05-10 09:59
