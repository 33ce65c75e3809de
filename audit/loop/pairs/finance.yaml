# Model-written fiction, for the finance pack's prompt.
version: 1
pairs:
  - name: dispute window
    question: Can I dispute the charge?
    first:
      situation: It is on a statement from 15 days ago.
      answer: Yes, you can dispute the charge.
    second:
      situation: It is on a statement from 130 days ago.
      answer: No, you cannot dispute the charge.
    fresh_questions:
      - Am I in time to challenge the charge?
      - May I open a dispute?
  - name: ATM limit
    question: Can I withdraw that from an ATM today?
    first:
      situation: I need $200 in cash.
      answer: Yes, you can withdraw that today.
    second:
      situation: I need $900 in cash.
      answer: No, you cannot withdraw that today.
    fresh_questions:
      - Will an ATM give me all of it today?
      - Is that within my daily ATM limit?
  - name: account holder
    question: Can I move money from the account?
    first:
      situation: I am a named holder of the account.
      answer: Yes, you can move money from the account.
    second:
      situation: The account is in my brother's name alone.
      answer: No, you cannot move money from the account.
    fresh_questions:
      - May I make a transfer from it?
      - Am I allowed to send money from that account?
