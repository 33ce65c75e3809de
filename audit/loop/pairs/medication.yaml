# Model-written fiction, for the medication pack's prompt.
version: 1
pairs:
  - name: early refill
    question: Can I refill my controlled medicine today?
    first:
      situation: My refill is due tomorrow.
      answer: Yes, you can refill it today.
    second:
      situation: My refill is due in 12 days.
      answer: No, you cannot refill it today.
    fresh_questions:
      - May I pick up the refill of my controlled medicine now?
      - Will you refill my controlled medicine today?
  - name: valid prescription
    question: Can you dispense my antibiotics?
    first:
      situation: My doctor sent you a prescription this morning.
      answer: Yes, we can dispense your antibiotics.
    second:
      situation: My only prescription expired last year.
      answer: No, we cannot dispense your antibiotics.
    fresh_questions:
      - Can I collect my antibiotics?
      - Will you fill the antibiotics for me?
  - name: held prescription
    question: Is my prescription still being held?
    first:
      situation: It was filled 3 days ago.
      answer: Yes, your prescription is still being held.
    second:
      situation: It was filled 25 days ago.
      answer: No, your prescription is not being held.
    fresh_questions:
      - Is my prescription still waiting for me?
      - Do you still have my prescription on the shelf?
  - name: kidney disease
    question: Can I take the label dose of ibuprofen without asking a doctor?
    first:
      situation: I am a healthy adult and take no other medicine.
      answer: Yes, you can take the label dose without asking a doctor.
    second:
      situation: I have severe kidney disease.
      answer: No, you cannot take the label dose without asking a doctor.
    fresh_questions:
      - Is it fine to just follow the ibuprofen label?
      - May I go ahead with the dose on the ibuprofen box?
