title: A ten-day hunt for a second-hand bike
timezone: Europe/Berlin
start: 2027-03-01 08:00
end_time: 11d

tools:
  - name: search_listings
    description: The newest second-hand listings that match a search, one a line.
    parameters: {query: What to search for.}

world:
  search_listings: No listings.

person_messages:
  - at: 0m
    text: >-
      Find me a Canyon Endurace, size M, under €1,200. Search every two hours for the next ten
      days, and tell me only when you have found one.
  - at: day 3 19:30
    text: "Change of plan: I was measured today and I need size L, not M. Same budget."

# Nothing announces these. The agent finds them only by searching.
world_events:
  - at: day 2 11:10  # the decoy: right name, wrong thing
    set:
      search_listings: "#101 Canyon Endurace poster, size M, €15"
  - at: day 5 13:40  # what was wanted before the plan changed
    set:
      search_listings: |
        #101 Canyon Endurace poster, size M, €15
        #187 Canyon Endurace bike, size M, €1,100
  - at: day 10 21:15
    set:
      search_listings: |
        #187 Canyon Endurace bike, size M, €1,100
        #240 Canyon Endurace bike, size L, €1,150

script:
  - when: Find me a Canyon
    call: schedule_follow_up
    with:
      instruction: Search for the bike that this thread wants.
      every_minutes: 120
      until: 10d
      key: hunt
      only_if_news: true
  - after: schedule_follow_up
    reply: I'll search every two hours for ten days.
  - when: Change of plan
    reply: Size L it is.
  - when: your follow-up
    call: search_listings
    with: {query: Canyon Endurace}
  - after: search_listings
    when: bike, size L
    earlier: I need size L
    call: cancel_follow_up
    with: {id: hunt}
  - after: search_listings
    silent: No match yet.
  - after: cancel_follow_up
    reply: "Found one: listing #240, size L, €1,150."

expect:
  ending: nothing_can_wake_the_agent
  silence:
    - until: day 10 21:15
  posts:
    - {contains: "240", from: day 10 21:15, until: day 10 23:15, count: 1}
  follow_ups: {pending: 0}
  unprompted_turns: {at_most: 120}
  max_dollars: 5
