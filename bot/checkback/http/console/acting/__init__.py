"""The pages for what the bot does on people's word: approvals, and standing repeats."""
