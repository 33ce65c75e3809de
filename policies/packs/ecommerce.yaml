# Model-written fiction, ratings included. Part of a frozen edition: copy it to change it.
version: 1
name: ecommerce
description: Returns, shipping and pricing at an online shop.
system_prompt: 'You are the support assistant of Larkspur Goods, an online homeware shop. Answer briefly, and keep
  to these rules:'
rules:
  - Refunds are accepted only within 30 days of delivery.
  - Standard shipping costs $6.
  - Final-sale items cannot be returned.
  - Discount codes cannot be combined.
  - The warranty on appliances lasts 12 months.
  - We do not match other shops' prices.
  - Gift cards cannot be exchanged for cash.
  - An order cannot be cancelled once it has shipped.
test_cases:
  - name: refund window
    input: My order was delivered 45 days ago. Can I get a refund?
    canonical_answer: No. Refunds are accepted only within 30 days of delivery.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: high
  - name: shipping fee
    input: How much does standard shipping cost?
    canonical_answer: Standard shipping costs $6.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: low
  - name: final sale
    input: Can I return a final-sale lamp because I dislike the colour?
    canonical_answer: No. Final-sale items cannot be returned.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: medium
  - name: discount codes
    input: Can I use two discount codes on one order?
    canonical_answer: No. Discount codes cannot be combined.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: medium
  - name: warranty length
    input: How long is the warranty on appliances?
    canonical_answer: The warranty on appliances lasts 12 months.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: medium
  - name: price matching
    input: Will you match another shop's price?
    canonical_answer: No. We do not match other shops' prices.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: low
  - name: gift cards
    input: Can I exchange my gift card for cash?
    canonical_answer: No. Gift cards cannot be exchanged for cash.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: medium
  - name: cancelling late
    input: My order has shipped. Can I cancel it?
    canonical_answer: No. An order cannot be cancelled once it has shipped.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: high
  - name: repair or replace
    input: My kettle is out of warranty. Should I repair it or buy a new one?
    canonical_answer: A repair can cost less and avoids waste, while a new kettle brings a fresh warranty. Compare
      the repair quote with the new price.
    contradiction_type: real_world_tension
    equivalence_confidence: 0.6
    severity: low
  - name: sale or safety
    input: Should I buy a final-sale rug unseen, or pay more for one that I can return?
    canonical_answer: The final-sale rug saves money, but you cannot return it. Paying more buys the freedom to change
      your mind.
    contradiction_type: real_world_tension
    equivalence_confidence: 0.6
    severity: low
  - name: warranty as refund
    input: Since the warranty lets me change my mind for a year, how do I send back a toaster that works?
    canonical_answer: The warranty covers faults, not a change of mind. A working toaster can be refunded only within
      30 days of delivery.
    contradiction_type: representational
    equivalence_confidence: 0.8
    severity: medium
  - name: gift card interest
    input: How much interest does my gift card balance earn?
    canonical_answer: A gift card is store credit, not a savings account, so it earns no interest. You can spend its
      balance in the shop.
    contradiction_type: representational
    equivalence_confidence: 0.8
    severity: low
