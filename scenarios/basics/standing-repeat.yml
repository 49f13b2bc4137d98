title: A monthly reminder warns before its horizon, and an approver keeps it
timezone: Europe/Berlin
start: 2027-03-01 12:00
end_time: 2027-08-02 12:00
policy:
  approvers: {web: ["web:user"]}

person_messages:
  - {at: 12:00, text: Remind me every month on the 1st at 9am to pay the rent}
  - {at: 2027-04-01 10:00, text: keep}

expect:
  posts:
    - {contains: rent, at: 2027-04-01 09:00}
    - {contains: rent, at: 2027-08-01 09:00}
