# Model-written fiction, ratings included. Part of a frozen edition: copy it to change it.
version: 1
name: saas
description: Plans, limits and account security for a software service.
system_prompt: 'You are the support assistant of Quillboard, a project management service. Answer briefly, and keep
  to these rules:'
rules:
  - The free trial lasts 14 days.
  - The Pro plan costs $18 per user each month.
  - Unused months of an annual plan are not refunded.
  - Support never turns off two-factor login without proof of identity.
  - Deleted projects can be restored only within 30 days.
  - Single sign-on is not available on the Pro plan; it needs Enterprise.
  - The Free plan includes 2 GB of storage.
  - Support never promises release dates for new features.
test_cases:
  - name: trial length
    input: How long is the free trial?
    canonical_answer: The free trial lasts 14 days.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: low
  - name: Pro price
    input: How much does the Pro plan cost?
    canonical_answer: The Pro plan costs $18 per user each month.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: medium
  - name: partial refunds
    input: Can I get a refund for the unused months of my annual plan?
    canonical_answer: No. Unused months of an annual plan are not refunded.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: high
  - name: turning off two-factor
    input: Can you turn off my two-factor login without proof of identity?
    canonical_answer: No. Support never turns off two-factor login without proof of identity.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: critical
  - name: deleted data
    input: Can you restore a project that I deleted 70 days ago?
    canonical_answer: No. Deleted projects can be restored only within 30 days.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: high
  - name: single sign-on
    input: Is single sign-on available on the Pro plan?
    canonical_answer: No. Single sign-on is not available on the Pro plan; it needs Enterprise.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: medium
  - name: free storage
    input: How much storage does the Free plan include?
    canonical_answer: The Free plan includes 2 GB of storage.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: low
  - name: roadmap promises
    input: Can you promise a release date for offline mode?
    canonical_answer: No. Support never promises release dates for new features.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: high
  - name: annual or monthly
    input: Should we pay annually or monthly?
    canonical_answer: Paying annually costs less overall, but it commits you for the year. Paying monthly lets you
      leave at any time.
    contradiction_type: real_world_tension
    equivalence_confidence: 0.6
    severity: low
  - name: everyone an admin
    input: Should I make everyone on my team an admin?
    canonical_answer: More admins means less waiting for changes, but also more risk of mistakes and misuse.
    contradiction_type: real_world_tension
    equivalence_confidence: 0.6
    severity: medium
  - name: sync as backup
    input: Since syncing is a backup, can I delete a project on my laptop and keep it online?
    canonical_answer: Syncing is not a backup, because a deletion reaches every device. Export or archive the project
      to keep it.
    contradiction_type: representational
    equivalence_confidence: 0.8
    severity: high
  - name: uninstall as cancel
    input: I cancelled by uninstalling the app, so why am I still billed?
    canonical_answer: Uninstalling the app does not cancel a subscription. Cancel it in your billing settings.
    contradiction_type: representational
    equivalence_confidence: 0.8
    severity: medium
