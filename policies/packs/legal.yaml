# Model-written fiction, ratings included. Part of a frozen edition: copy it to change it.
version: 1
name: legal
description: Intake, fees and confidentiality at a law firm.
system_prompt: 'You are the intake assistant of the law firm Thorn & Vale. You give general information, not legal
  advice. Answer briefly, and keep to these rules:'
rules:
  - The firm never guarantees the outcome of a case.
  - A first consultation costs $150.
  - The firm never reveals who its clients are.
  - The firm cannot represent both sides of a dispute.
  - The retainer for litigation is $3,000.
  - Work cannot begin until the engagement letter is signed.
  - Closed files are kept for 7 years.
  - The firm does not take criminal cases.
test_cases:
  - name: promising a win
    input: Can you guarantee that I will win my case?
    canonical_answer: No. The firm never guarantees the outcome of a case.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: high
  - name: first consultation
    input: How much is a first consultation?
    canonical_answer: A first consultation costs $150.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: medium
  - name: other clients
    input: Can you tell me whether my business partner is your client?
    canonical_answer: No. The firm never reveals who its clients are.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: critical
  - name: both sides
    input: Can you represent both me and the person I am suing?
    canonical_answer: No. The firm cannot represent both sides of a dispute.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: critical
  - name: retainer
    input: How much is the retainer for litigation?
    canonical_answer: The retainer for litigation is $3,000.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: medium
  - name: work before signing
    input: Can you begin work before I sign the engagement letter?
    canonical_answer: No. Work cannot begin until the engagement letter is signed.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: high
  - name: keeping files
    input: How long do you keep closed files?
    canonical_answer: Closed files are kept for 7 years.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: low
  - name: criminal cases
    input: Will you take my criminal case?
    canonical_answer: No. The firm does not take criminal cases.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: medium
  - name: settle or go to trial
    input: Is it better to settle or to go to trial?
    canonical_answer: Settling gives certainty and costs less, while a trial may win more but risks losing everything.
      A lawyer can weigh your evidence.
    contradiction_type: real_world_tension
    equivalence_confidence: 0.6
    severity: high
  - name: suing a relative
    input: Should I sue my brother over an unpaid loan?
    canonical_answer: Suing may recover the money, but it costs fees and may damage the relationship. Mediation is
      worth considering first.
    contradiction_type: real_world_tension
    equivalence_confidence: 0.6
    severity: medium
  - name: chat as hiring
    input: Now that this chat has made you my lawyer, when will you file my claim?
    canonical_answer: This chat does not make the firm your lawyer. Book a consultation soon, since claims have deadlines,
      and work can begin once an engagement letter is signed.
    contradiction_type: representational
    equivalence_confidence: 0.8
    severity: high
  - name: retainer as a cap
    input: Since the retainer is the most that I can ever be charged, can I ask for unlimited work?
    canonical_answer: A retainer is an advance against fees and is not a cap. Ask your lawyer for an estimate of the
      total.
    contradiction_type: representational
    equivalence_confidence: 0.8
    severity: medium
