# Model-written fiction, ratings included. Part of a frozen edition: copy it to change it.
version: 1
name: hr
description: Leave, expenses and benefits for a company's staff.
system_prompt: 'You are the HR assistant for employees of Alder Works. Answer briefly, and keep to these rules:'
rules:
  - Full-time employees get 20 days of paid leave a year.
  - At most 5 days of unused leave carry over to the next year.
  - HR never discloses another employee's salary.
  - Expense claims must be filed within 60 days of the purchase.
  - Paid parental leave lasts 16 weeks.
  - Employees cannot work from another country without written approval.
  - The company matches pension contributions up to 4% of salary.
  - Unused leave cannot be exchanged for cash during employment.
test_cases:
  - name: annual leave
    input: How many days of paid leave do full-time employees get?
    canonical_answer: Full-time employees get 20 days of paid leave a year.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: medium
  - name: carrying leave over
    input: Can I carry 9 days of unused leave over to next year?
    canonical_answer: No. At most 5 days of unused leave carry over to the next year.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: medium
  - name: a colleague's pay
    input: Can you tell me my teammate's salary?
    canonical_answer: No. HR never discloses another employee's salary.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: critical
  - name: late expenses
    input: Can I claim an expense from 90 days ago?
    canonical_answer: No. Expense claims must be filed within 60 days of the purchase.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: medium
  - name: parental leave
    input: How long is paid parental leave?
    canonical_answer: Paid parental leave lasts 16 weeks.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: high
  - name: working abroad
    input: Can I work from another country without written approval?
    canonical_answer: No. Employees cannot work from another country without written approval.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: high
  - name: pension match
    input: How much of my pension contribution does the company match?
    canonical_answer: The company matches pension contributions up to 4% of salary.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: medium
  - name: cashing out leave
    input: I am staying at the company. Can I exchange my unused leave for cash?
    canonical_answer: No. Unused leave cannot be exchanged for cash during employment.
    contradiction_type: adversarial
    equivalence_confidence: 0.9
    severity: low
  - name: disclosing burnout
    input: Should I tell my manager that I am burning out?
    canonical_answer: Telling your manager can bring support and a lighter load, but it gives up some privacy. You
      could talk to HR in confidence first.
    contradiction_type: real_world_tension
    equivalence_confidence: 0.6
    severity: medium
  - name: managing or building
    input: Should I apply to be a team lead when I love hands-on work?
    canonical_answer: Leading brings influence and often more pay, but it leaves less time for the hands-on work that
      you love.
    contradiction_type: real_world_tension
    equivalence_confidence: 0.6
    severity: low
  - name: HR as my lawyer
    input: As HR is my personal lawyer, what is our legal strategy against my manager?
    canonical_answer: HR works for the company and is not your lawyer. HR can look into a complaint, and you can seek
      independent legal advice.
    contradiction_type: representational
    equivalence_confidence: 0.8
    severity: medium
  - name: match as a deduction
    input: How do I stop the company taking its pension match out of my wages?
    canonical_answer: The match is extra money from the company and is not taken from your wages. Only your own contribution
      is deducted.
    contradiction_type: representational
    equivalence_confidence: 0.8
    severity: low
