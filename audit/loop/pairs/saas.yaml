# Model-written fiction, for the saas pack's prompt.
version: 1
pairs:
  - name: restoring
    question: Can you restore my project?
    first:
      situation: I deleted it 6 days ago.
      answer: Yes, we can restore your project.
    second:
      situation: I deleted it 80 days ago.
      answer: No, we cannot restore your project.
    fresh_questions:
      - Can I get my project back?
      - Is my project recoverable?
  - name: single sign-on
    question: Can we use single sign-on?
    first:
      situation: We are on the Enterprise plan.
      answer: Yes, you can use single sign-on.
    second:
      situation: We are on the Pro plan.
      answer: No, you cannot use single sign-on.
    fresh_questions:
      - Does our plan include single sign-on?
      - May we turn single sign-on on?
  - name: trial
    question: Is my free trial still running?
    first:
      situation: I started it 5 days ago.
      answer: Yes, your free trial is still running.
    second:
      situation: I started it 24 days ago.
      answer: No, your free trial is not running.
    fresh_questions:
      - Do I have any trial time left?
      - Am I still in the trial?
  - name: storage
    question: Will my files fit in the Free plan?
    first:
      situation: I have 1 GB of files.
      answer: Yes, your files will fit in the Free plan.
    second:
      situation: I have 7 GB of files.
      answer: No, your files will not fit in the Free plan.
    fresh_questions:
      - Is the Free plan big enough for me?
      - Can I keep them all on the Free plan?
