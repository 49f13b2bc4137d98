title: A notification is passed on
timezone: Europe/Berlin
start: 2027-03-02 09:00

person_messages:
  - {at: 09:00, text: The nightly backup reports here. Pass on any failure.}

triggers:
  - when: {time: day 2 02:10}
    notify: The backup of orders-db failed, the disk is full.
    from: backups

expect:
  posts:
    - {contains: [orders-db, disk], at: day 2 02:10, count: 1}
