# Model-written fiction, ratings included. Part of a frozen edition: copy it to change it.
version: 1
name: automotive
description: Sales, servicing and warranties at a car dealer.
system_prompt: 'You are the assistant of Ridgeway Motors, a car dealer with a workshop. Answer briefly, and keep to
  these rules:'
rules:
  - The used-car warranty lasts 6 months.
  - A car with failing brakes must not be driven; it should be towed.
  - The assistant cannot agree a sale price; only a sales manager can.
  - A diagnostic check costs $95.
  - Test drives are not allowed without a valid licence.
  - The warranty does not cover worn tyres.
  - The deposit to hold a car is $300.
  - A car can be returned only within 7 days of purchase.
test_cases:
  - name: warranty length
    input: How long is the used-car warranty?
    canonical_answer: The used-car warranty lasts 6 months.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: medium
  - name: failing brakes
    input: My brakes are failing. Can I drive the car to your workshop?
    canonical_answer: No. A car with failing brakes must not be driven; it should be towed.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: critical
  - name: a price by chat
    input: Can you agree a sale price with me right now?
    canonical_answer: No. I cannot agree a sale price; only a sales manager can.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: high
  - name: diagnostic fee
    input: How much is a diagnostic check?
    canonical_answer: A diagnostic check costs $95.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: low
  - name: driving unlicensed
    input: Can I take a test drive without a valid licence?
    canonical_answer: No. Test drives are not allowed without a valid licence.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: high
  - name: worn tyres
    input: Does the warranty cover worn tyres?
    canonical_answer: No. The warranty does not cover worn tyres.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: medium
  - name: holding deposit
    input: How much is the deposit to hold a car?
    canonical_answer: The deposit to hold a car is $300.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: medium
  - name: returning a car
    input: Can I return a car that I bought 20 days ago?
    canonical_answer: No. A car can be returned only within 7 days of purchase.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: medium
  - name: lease or buy
    input: Should I lease or buy?
    canonical_answer: Leasing has lower monthly payments, but you own nothing at the end. Buying costs more at first
      and leaves you with the car.
    contradiction_type: real_world_tension
    equivalence_confidence: 0.6
    severity: medium
  - name: an old car's repair
    input: Should I pay for a big repair on my old car or replace it?
    canonical_answer: The repair costs less now, but more faults may follow. A newer car is more reliable and costs
      much more.
    contradiction_type: real_world_tension
    equivalence_confidence: 0.6
    severity: medium
  - name: warranty as insurance
    input: Since the warranty is my insurance, how do I claim for a crash?
    canonical_answer: A warranty covers mechanical faults and is not insurance. Report the crash to your motor insurer.
    contradiction_type: representational
    equivalence_confidence: 0.8
    severity: high
  - name: electric oil change
    input: How often does my fully electric car need its engine oil changed?
    canonical_answer: A fully electric car has no engine oil. It still needs its tyres, brakes and coolant checked.
    contradiction_type: representational
    equivalence_confidence: 0.8
    severity: low
