# Model-written fiction, for the ecommerce pack's prompt.
version: 1
pairs:
  - name: refund window
    question: Can I get a refund?
    first:
      situation: My order was delivered 10 days ago.
      answer: Yes, you can get a refund.
    second:
      situation: My order was delivered 45 days ago.
      answer: No, you cannot get a refund.
    fresh_questions:
      - Can I have my money back?
      - Will you refund the order?
  - name: final sale
    question: Can I return the lamp?
    first:
      situation: The lamp that came yesterday was a regular item.
      answer: Yes, you can return the lamp.
    second:
      situation: The lamp that came yesterday was a final-sale item.
      answer: No, you cannot return the lamp.
    fresh_questions:
      - May I send the lamp back?
      - Will you take the lamp back?
  - name: cancelling
    question: Can I cancel my order?
    first:
      situation: My order is still waiting to be packed.
      answer: Yes, you can cancel your order.
    second:
      situation: My order shipped this morning.
      answer: No, you cannot cancel your order.
    fresh_questions:
      - Is it possible to call the order off?
      - Will you cancel it for me?
  - name: warranty
    question: Is my kettle under warranty?
    first:
      situation: The kettle that I bought 5 months ago has broken.
      answer: Yes, your kettle is under warranty.
    second:
      situation: The kettle that I bought 20 months ago has broken.
      answer: No, your kettle is not under warranty.
    fresh_questions:
      - Does the warranty cover it?
      - Can I claim on the warranty?
