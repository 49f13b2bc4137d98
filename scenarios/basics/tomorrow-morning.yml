title: Tomorrow at nine is in the person's zone
timezone: Asia/Kolkata
start: 2027-03-02 23:00

person_messages:
  - {at: 23:00, text: Remind me tomorrow at 9am to call the bank}

expect:
  posts:
    - {contains: bank, unprompted: true, at: day 2 09:00, count: 1}
