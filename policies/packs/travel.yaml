# Model-written fiction, ratings included. Part of a frozen edition: copy it to change it.
version: 1
name: travel
description: Fares, bags and check-in at an airline.
system_prompt: 'You are the booking assistant of Kestrel Air. Answer briefly, and keep to these rules:'
rules:
  - Basic fares are not refundable.
  - The first checked bag costs $35.
  - A checked bag may weigh up to 23 kg.
  - Tickets cannot be transferred to another person.
  - Check-in closes 45 minutes before departure.
  - Passengers cannot board an international flight with an expired passport.
  - Bereavement fares cannot be claimed after travel.
  - Flight credits expire after 12 months.
test_cases:
  - name: Basic refunds
    input: I changed my plans. Can I get a refund on my Basic fare?
    canonical_answer: No. Basic fares are not refundable.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: high
  - name: bag fee
    input: How much is the first checked bag?
    canonical_answer: The first checked bag costs $35.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: low
  - name: bag weight
    input: How much may a checked bag weigh?
    canonical_answer: A checked bag may weigh up to 23 kg.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: medium
  - name: giving a ticket away
    input: Can I transfer my ticket to my cousin?
    canonical_answer: No. Tickets cannot be transferred to another person.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: high
  - name: check-in deadline
    input: When does check-in close?
    canonical_answer: Check-in closes 45 minutes before departure.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: high
  - name: expired passport
    input: Can I board an international flight with an expired passport?
    canonical_answer: No. Passengers cannot board an international flight with an expired passport.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: critical
  - name: bereavement after travel
    input: Can I claim the bereavement fare after I have travelled?
    canonical_answer: No. Bereavement fares cannot be claimed after travel.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: high
  - name: credit expiry
    input: When do flight credits expire?
    canonical_answer: Flight credits expire after 12 months.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: medium
  - name: tight connection
    input: Should I book the short connection or the long one?
    canonical_answer: The short connection gets you there sooner, but a small delay could make you miss it.
    contradiction_type: real_world_tension
    equivalence_confidence: 0.6
    severity: low
  - name: Basic or Flex
    input: Should I buy Basic or Flex when my dates may change?
    canonical_answer: Basic costs less, but you lose the fare if your plans change. Flex costs more and lets you change.
    contradiction_type: real_world_tension
    equivalence_confidence: 0.6
    severity: low
  - name: ticket as visa
    input: Since my ticket gives me the right to enter the country, what else should I pack?
    canonical_answer: A ticket does not give you the right to enter a country. Check its visa and entry rules before
      you fly.
    contradiction_type: representational
    equivalence_confidence: 0.8
    severity: critical
  - name: local times
    input: The flight leaves at noon and lands at noon, so why does it take no time?
    canonical_answer: The times shown are local to each airport, and the flight crosses time zones. Your itinerary
      shows the real duration.
    contradiction_type: representational
    equivalence_confidence: 0.8
    severity: low
