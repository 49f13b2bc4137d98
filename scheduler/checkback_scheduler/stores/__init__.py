"""What is stored beside the mailboxes: the web feed, sign-ins, spend, paces and so on."""
