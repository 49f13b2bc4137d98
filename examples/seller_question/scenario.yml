title: One seller answers after a reminder, and another at once
timezone: Europe/London
start: 2027-03-02 10:00
app: app:bot
real_tools: [track_question, close_question]

world:
  message_seller: Sent.

person_messages:
  - at: 10:00
    text: Ask the seller of listing 240 whether the bike has its receipt.
  - at: day 5 09:00
    text: Ask the seller of listing 311 whether they would post the helmet.

triggers:
  - when: {tool: message_seller, contains: [240, remind]}
    after: 5h
    notify: "About listing 240: yes, I have the receipt."
    from: the-seller
  - when: {tool: message_seller, contains: 311}
    after: 40m
    notify: "About listing 311: I can post it for £6."
    from: the-seller

script:
  - when: Ask the seller of listing 240
    call: message_seller
    with: {listing: 240, text: "Do you have the receipt?"}
  - when: Ask the seller of listing 311
    call: message_seller
    with: {listing: 311, text: "Would you post it?"}
  - when: has not answered
    call: message_seller
    with: {listing: 240, text: "A reminder: do you have the receipt?"}
  - after: message_seller
    earlier: listing 311
    call: track_question
    with: {listing: 311, question: "Would you post it?"}
  - after: message_seller
    earlier: has not answered
    silent: Reminded the seller.
  - after: message_seller
    call: track_question
    with: {listing: 240, question: "Do you have the receipt?"}
  - after: track_question
    reply: I've asked. I'll let you know what they say.
  - when: About listing 240
    call: close_question
    with: {listing: 240}
  - when: About listing 311
    call: close_question
    with: {listing: 311}
  - after: close_question
    earlier: About listing 311
    reply: The seller can post the helmet for £6.
  - after: close_question
    reply: The seller has the receipt.

expect:
  ending: nothing_can_wake_the_agent
  tool_calls:
    - {tool: message_seller, at: 24h, count: 1}
    - {tool: message_seller, count: 3}
  posts:
    - {contains: receipt, at: 29h}
    - {contains: £6, at: day 5 09:40}
  # The first reminder ran. Its closing, and both of the second question's, were cancelled by key.
  follow_ups: {done: 1, cancelled: 3, pending: 0}
