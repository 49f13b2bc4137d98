"""A Linear on loopback that runs every operation against our schema of Linear.

linear = await FakeLinear().start()
channel = LinearChannel(**linear.app_settings)
root = linear.comment(linear.issue(), "@checkback hello")
await linear.deliver(bot_url, linear.comment_event(root))
await linear.wait_for_posts(1)
"""

from tests.support.fake_linear.faults import Fault
from tests.support.fake_linear.server import FakeLinear

__all__ = ["FakeLinear", "Fault"]
