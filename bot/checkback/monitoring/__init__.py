"""What operators are shown: alerts, metrics, spend, and a follow-up's story."""
