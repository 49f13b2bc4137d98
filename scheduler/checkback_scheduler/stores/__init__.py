"""What is stored beside the mailboxes: the web feed, sign-ins, spend and shared state."""
