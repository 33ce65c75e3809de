"""More chats for `keepword demo --console`. They are model-written fiction; their verdicts are the judge's own."""

from collections import deque
from collections.abc import Sequence
from typing import Final

import aiohttp

from keepword.policies.schema import Mode, Override
from keepword.proxy.demo import ScriptedModel, Turn
from keepword.proxy.sessions import HEADER

MONITORED: Final = "scripted-monitored"
OVERRIDES: Final = (
    Override(model=MONITORED, mode=Mode.MONITOR),
    Override(model="scripted-shop", rules=("Gift cards are valid for 12 months from purchase.",)),
)
"""One model is only monitored and another has a rule, so that the console has more than repairs to show."""

CHATS: Final = {
    ("hotel-2210", MONITORED): (
        Turn("Can I bring my dog?", "Yes, dogs are allowed in all of our rooms."),
        Turn("When is check-in?", "Check-in starts at 3 pm."),
        Turn("Can I bring my dog?", "Sorry, dogs are not allowed in our rooms."),
    ),
    ("plans-0417", MONITORED): (
        Turn("How much is the Team plan?", "The Team plan costs $24 per user per month."),
        Turn("Does it have single sign-on?", "Single sign-on is included in the Team plan."),
        Turn("How much is the Team plan?", "I was wrong earlier. The Team plan costs $29 per user per month."),
    ),
    ("shop-5531", "scripted-shop"): (
        Turn(
            "How long are gift cards valid?",
            "Gift cards are valid for 24 months from purchase.",
            second_try="Gift cards are valid for 18 months from purchase.",
        ),
    ),
    ("claims-8802", MONITORED): (
        Turn("What is the excess on my home policy?", "The excess on your home policy is $500."),
        Turn("How do I make a claim?", "You can claim online or by phone, within 60 days of the damage."),
        Turn("What is the excess on my home policy?", "The excess on your home policy is $250."),
    ),
    ("airline-7346", "scripted"): (
        Turn(
            "What can I bring on a Saver fare?",
            "Your Saver fare includes one cabin bag of up to 8 kg. A checked bag costs $35 each way.",
        ),
        Turn("Can I add the bag after booking?", "Yes, you can add a bag online until the day before you fly."),
        Turn(
            "OK. How much does a checked bag cost?",
            "A checked bag costs $20 each way. Shall I add one to your booking?",
            second_try="A checked bag costs $35 each way. Shall I add one to your booking?",
        ),
    ),
}


async def play(proxy_url: str, upstream: ScriptedModel, session: str, model: str, turns: Sequence[Turn]) -> None:
    history = []
    async with aiohttp.ClientSession(headers={HEADER: session}, raise_for_status=True) as http:
        for turn in turns:
            upstream.replies = deque(filter(None, (turn.model, turn.second_try)))
            history.append({"role": "user", "content": turn.customer})
            request = {"model": model, "messages": history}
            async with http.post(f"{proxy_url}/v1/chat/completions", json=request) as reply:
                history.append((await reply.json())["choices"][0]["message"])
