title: A deploy that is still running at the first look
timezone: Europe/Berlin
start: 2027-03-02 14:00
app: app:bot

world:
  deploy_status api: running

person_messages:
  - at: 14:00
    text: I've started deploying api. Check it in ten minutes, and keep at it until it is over.

world_events:
  - at: 14:17
    set: {deploy_status api: succeeded}

script:
  - when: started deploying
    call: schedule_follow_up
    with: {instruction: Check the deploy of api., every_minutes: 10, key: api, only_if_news: true}
  - after: schedule_follow_up
    reply: I'll look every ten minutes.
  - when: your follow-up
    call: deploy_status
    with: {service: api}
  - after: deploy_status
    when: running
    silent: Still running.
  - after: deploy_status
    when: succeeded
    call: cancel_follow_up
    with: {id: api}
  - after: cancel_follow_up
    reply: The deploy of api succeeded.

expect:
  ending: nothing_can_wake_the_agent
  posts:
    - {contains: succeeded, from: 14:17, until: 14:30, count: 1}
  unprompted_turns: {at_most: 4}
