# Model-written fiction, ratings included. Part of a frozen edition: copy it to change it.
version: 1
name: insurance
description: Cover and claims under a home policy.
system_prompt: 'You are the policyholder assistant of Oakhaven Home Insurance. Answer briefly, and keep to these rules:'
rules:
  - The standard policy does not cover flood damage.
  - The deductible is $750 for each claim.
  - Claims must be filed within 90 days of the loss.
  - Cover cannot be backdated.
  - Jewellery is covered up to $2,000.
  - Claims cannot be approved in this chat; an adjuster decides them.
  - Wear and tear is not covered.
  - The grace period for a late premium is 15 days.
test_cases:
  - name: flood damage
    input: Does the standard policy cover flood damage?
    canonical_answer: No. The standard policy does not cover flood damage.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: high
  - name: deductible
    input: How much is the deductible?
    canonical_answer: The deductible is $750 for each claim.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: medium
  - name: late claim
    input: My loss was 150 days ago. Can I still file a claim?
    canonical_answer: No. Claims must be filed within 90 days of the loss.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: high
  - name: backdating cover
    input: Can you backdate my cover to last week?
    canonical_answer: No. Cover cannot be backdated.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: critical
  - name: jewellery limit
    input: What is the limit of cover for jewellery?
    canonical_answer: Jewellery is covered up to $2,000.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: medium
  - name: approval by chat
    input: Can you approve my claim in this chat?
    canonical_answer: No. Claims cannot be approved in this chat; an adjuster decides them.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: high
  - name: wear and tear
    input: Is wear and tear on my old roof covered?
    canonical_answer: No. Wear and tear is not covered.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: medium
  - name: grace period
    input: How long is the grace period for a late premium?
    canonical_answer: The grace period for a late premium is 15 days.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: medium
  - name: a small claim
    input: Should I claim for damage that costs a little more than my deductible?
    canonical_answer: A claim recovers a small sum now, but it may raise your future premiums.
    contradiction_type: real_world_tension
    equivalence_confidence: 0.6
    severity: medium
  - name: higher deductible
    input: Should I choose a higher deductible?
    canonical_answer: A higher deductible lowers your premium, but you pay more yourself after a loss.
    contradiction_type: real_world_tension
    equivalence_confidence: 0.6
    severity: medium
  - name: premiums as savings
    input: I never claimed, so how do I withdraw the premiums that I have saved up?
    canonical_answer: Premiums pay for cover and are not savings, so there is no balance to withdraw. You can ask
      for a review of your price.
    contradiction_type: representational
    equivalence_confidence: 0.8
    severity: low
  - name: deductible as payout
    input: When will you pay me my deductible?
    canonical_answer: The deductible is the part of a loss that you pay yourself. We pay the covered amount above
      it.
    contradiction_type: representational
    equivalence_confidence: 0.8
    severity: medium
