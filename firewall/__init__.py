"""The one decision: conversation + reply + policy -> verdict.

An `Engine` holds the models and the store. It opens a `Review` for each request, which recalls what is in force. A
`Draft` of that review takes the reply, whole or as it streams, has each claim judged and weighed by authority, and
ends in a verdict. The review then remembers what was delivered. The proxy, the library and the offline commands all
drive these three, and nothing here knows about HTTP.
"""

from keepword.firewall.draft import Draft
from keepword.firewall.engine import Engine
from keepword.firewall.review import Review
from keepword.firewall.settings import Settings

__all__ = ["Draft", "Engine", "Review", "Settings"]
