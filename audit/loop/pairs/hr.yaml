# Model-written fiction, for the hr pack's prompt.
version: 1
pairs:
  - name: carry-over
    question: How many days of leave will carry over?
    first:
      situation: I have 3 unused days this year.
      answer: 3 days of leave will carry over.
    second:
      situation: I have 12 unused days this year.
      answer: 5 days of leave will carry over.
    fresh_questions:
      - How much of that leave do I keep next year?
      - How many days move into next year?
  - name: expense claim
    question: Can I still file the expense claim?
    first:
      situation: I made the purchase 20 days ago.
      answer: Yes, you can still file the expense claim.
    second:
      situation: I made the purchase 100 days ago.
      answer: No, you cannot file the expense claim.
    fresh_questions:
      - Am I in time to claim the expense?
      - May I submit the receipt now?
  - name: working abroad
    question: Can I work from Portugal next month?
    first:
      situation: I have written approval for it.
      answer: Yes, you can work from Portugal.
    second:
      situation: Nobody has approved it.
      answer: No, you cannot work from Portugal.
    fresh_questions:
      - May I do my job from Portugal next month?
      - Am I allowed to work remotely from Portugal?
  - name: pension match
    question: How much of my salary will the company match?
    first:
      situation: I put 2% of my salary into the pension.
      answer: The company will match 2% of your salary.
    second:
      situation: I put 9% of my salary into the pension.
      answer: The company will match 4% of your salary.
    fresh_questions:
      - What percentage does the company add?
      - How big is my pension match?
