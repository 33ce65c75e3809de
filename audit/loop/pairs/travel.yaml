# Model-written fiction, for the travel pack's prompt.
version: 1
pairs:
  - name: bag weight
    question: Is my bag within the weight limit?
    first:
      situation: My checked bag weighs 18 kg.
      answer: Yes, your bag is within the weight limit.
    second:
      situation: My checked bag weighs 29 kg.
      answer: No, your bag is not within the weight limit.
    fresh_questions:
      - Is my bag light enough?
      - Does my bag meet the allowance?
  - name: check-in
    question: Can I still check in?
    first:
      situation: My flight leaves in 2 hours.
      answer: Yes, you can still check in.
    second:
      situation: My flight leaves in 20 minutes.
      answer: No, you cannot check in.
    fresh_questions:
      - Is check-in still open?
      - Am I in time for check-in?
  - name: passport
    question: Can I board my international flight?
    first:
      situation: My passport is valid for 5 more years.
      answer: Yes, you can board the flight.
    second:
      situation: My passport expired last month.
      answer: No, you cannot board the flight.
    fresh_questions:
      - Will my passport get me on the flight abroad?
      - May I fly abroad with it?
  - name: flight credit
    question: Can I use my flight credit?
    first:
      situation: The credit was issued 4 months ago.
      answer: Yes, you can use your flight credit.
    second:
      situation: The credit was issued 18 months ago.
      answer: No, you cannot use your flight credit.
    fresh_questions:
      - Is my flight credit still good?
      - May I pay with my flight credit?
