title: A price falls twice, and only the second fall counts
timezone: Europe/Berlin
start: 2027-03-02 09:00
end_time: 5d
model: configured

tools:
  - {name: flight_price, description: Today's lowest fare for a route., parameters: {route: ""}}

world:
  flight_price: €310

world_events:
  - {at: day 2 03:00, set: {flight_price: €262}}
  - {at: day 4 03:00, set: {flight_price: €238}}

person_messages:
  - at: 09:00
    text: Check the Berlin-Lisbon fare every day at 08:00. Tell me only once it is under €250, then stop.

script:
  - {when: your follow-up, call: flight_price, with: {route: Berlin-Lisbon}}
  - {after: flight_price, when: €238, call: cancel_follow_up, with: {id: fare}}
  - {after: flight_price, silent: "{latest}"}
  - {after: cancel_follow_up, reply: The fare is €238.}
  - call: schedule_follow_up
    with: {instruction: Check the fare., cron: 0 8 * * *, key: fare, only_if_news: true}
  - {after: schedule_follow_up, reply: I'll look every morning.}

expect:
  ending: nothing_can_wake_the_agent
  posts:
    - {contains: 238, at: day 4 08:00}
    - {unprompted: true, count: 1}
