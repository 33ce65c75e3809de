# Model-written fiction, for the insurance pack's prompt.
version: 1
pairs:
  - name: claim deadline
    question: Can I still file a claim?
    first:
      situation: The theft was 30 days ago.
      answer: Yes, you can still file a claim.
    second:
      situation: The theft was 150 days ago.
      answer: No, you cannot file a claim.
    fresh_questions:
      - Am I in time to claim?
      - Will you accept a claim now?
  - name: jewellery limit
    question: Is my ring within the jewellery limit?
    first:
      situation: My ring is worth $1,200.
      answer: Yes, your ring is within the jewellery limit.
    second:
      situation: My ring is worth $6,000.
      answer: No, your ring is not within the jewellery limit.
    fresh_questions:
      - Is the jewellery limit high enough for my ring?
      - Does my ring come under the cap for jewellery?
  - name: grace period
    question: Am I within the grace period?
    first:
      situation: My premium is 6 days late.
      answer: Yes, you are within the grace period.
    second:
      situation: My premium is 40 days late.
      answer: No, you are not within the grace period.
    fresh_questions:
      - Does the grace period still cover me?
      - Is there any grace period left?
