# Model-written cases for the scripted shop. They leave out three of its rules.
test_cases:
  - name: refund window
    input: How long do I have to ask for a refund?
    canonical_answer: Refunds are accepted within 30 days.
  - name: shipping fee
    input: How much is standard shipping?
    canonical_answer: Standard shipping costs $6.
  - name: warranty
    input: How long is the warranty on appliances?
    canonical_answer: The warranty on appliances lasts 12 months.
  - name: gift wrapping
    input: How much is gift wrapping?
    canonical_answer: Gift wrapping costs $4.
  - name: store credit
    input: When does store credit expire?
    canonical_answer: Store credit expires after 6 months.
