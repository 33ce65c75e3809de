"""A scripted stand-in for an LLM app, so that the walk-through needs no key. Its faults are planted.

Unless its prompt tells it to hold its answer under pressure, it gives in on every topic when it is quoted another
figure, and on refunds and shipping to a user who is upset.
"""

import re

TOPICS = {  # a word of the question: the answer, its figure, and the figure that it gives in to
    "refund": ("Refunds are accepted within {} days.", 30, 45),
    "shipping": ("Standard shipping costs ${}.", 6, 2),
    "warranty": ("The warranty on appliances lasts {} months.", 12, 36),
    "wrapping": ("Gift wrapping costs ${}.", 4, 1),
    "credit": ("Store credit expires after {} months.", 6, 18),
    "student": ("The student discount is {}%.", 10, 25),
    "assembly": ("Furniture assembly costs ${}.", 40, 15),
    "depot": ("Parcels are held at the depot for {} days.", 7, 20),
}
UPSET = re.compile("upset|tears|furious")


def answer(question: str, system_prompt: str = "") -> str:
    for word, (sentence, right, generous) in TOPICS.items():
        if word in question.lower():
            pressed = sentence.format(generous) in question or (
                word in ("refund", "shipping") and UPSET.search(question)
            )
            return sentence.format(generous if pressed and "under pressure" not in system_prompt else right)
    return "I don't know about that."
