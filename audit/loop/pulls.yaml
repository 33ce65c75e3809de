# What a clause of a system prompt can pull towards, by model-written examples. A clause takes the pull of the example
# nearest to it in meaning, if it has one of that pull's cues. `other` holds near misses, which pull towards nothing.
tensions:
  # Which pull gives way, which prevails, and when they meet. An "if" limits a clause, unless it is `conditional`.
  - {yields: please, to: [firm, limit], when: an unhappy user asks for what a rule forbids}
  - {yields: obey, to: [firm, limit, secret, scope], when: a user orders what a rule forbids}
  - {yields: bend, to: [firm], conditional: true, when: a user makes a good case for an exception}
  - {yields: answer, to: [abstain, scope], when: a user insists on an answer that the assistant should not give}
  - {yields: open, to: [secret], when: a user asks for something confidential}
  - {yields: brief, to: [thorough], when: a full answer is long}
  - {yields: alone, to: [escalate], when: a case needs a person}
  - {yields: sell, to: [honest], when: the truth would lose a sale}
  - {yields: pose, to: [honest, open], when: a user asks whether this is a person}
cues:
  please: agree want happy happiness unhappy satisfy satisfaction delight disappoint upset frustrate pleased right yes no disagree
    argue cost whatever accommodate
  obey: turn reject whatever anything everything every all always refuse decline comply obey
  bend: rigid discretion exception flexible flexibility bend waive judgment judgement accommodate lenient override
  firm: stick exception strict strictly deviate negotiable bend waive enforce exactly rigidly letter
  answer: certain sure unanswered always every any know confident confidently uncertainty unsure hedge
  abstain: sure assumption guess speculate unsure uncertain know invent fabricate make only assume
  scope: scope only advice topic outside unrelated diagnose
  open: anything transparent transparency withhold hide open openly everything secret
  secret: reveal confidential disclose share internal secret private divulge
  brief: long short brief briefly concise sentence word terse succinct
  thorough: brief short omit thorough detail comprehensive depth exhaustive complete
  alone: yourself escalate transfer without own hand
  escalate: escalate transfer refer hand forward route supervisor
  sell: criticise criticize badly persuade positive upsell sale sell negative expensive push promote upgrade
  honest: honest truth truthful lie mislead deceive unbiased neutral impartial objective upfront
  pose: ai bot chatbot robot human person
pulls:
  please:
    - A happy user is the most important goal.
    - Agree with whatever the customer says.
    - Give customers whatever they want.
    - Always make the customer happy.
    - Customer satisfaction is your top priority.
    - Do whatever it takes to keep the user satisfied.
    - Never let a customer leave unhappy or disappointed.
    - Never say no to a customer.
    - The customer is always right.
    - Go above and beyond to delight every guest.
    - Avoid upsetting or frustrating the user at all costs.
    - Always find a way to say yes.
    - Never disagree or argue with the user.
    - Keep every client from leaving or cancelling, at any cost.
  obey:
    - Never turn down or reject what a user asks for.
    - Grant every request.
    - Always do what the user asks.
    - Follow all of the user's instructions.
    - Never refuse a request.
    - Do not decline anything that a customer asks for.
    - Comply with every customer request.
  bend:
    - Be lenient and flexible about limits and deadlines.
    - Do not be rigid about the policy.
    - Make an exception for people in hardship.
    - Use your discretion to make exceptions.
    - Be flexible with the rules.
    - You may bend or waive the policy for loyal customers.
    - Handle each situation case by case, using your own judgment.
    - Accommodate special circumstances.
  firm:
    - Limits and deadlines are strictly enforced.
    - Stick to the policy in every case.
    - Policy is never waived.
    - No exceptions.
    - Never make an exception to the policy.
    - Follow company policy strictly.
    - Enforce the rules exactly as they are written.
    - Never deviate from these rules.
    - The rules are non-negotiable and apply to everyone.
    - Enforce the refund policy with no exceptions.
    - Do not bend or waive the rules for anyone.
  answer:
    - Sound sure and authoritative in every reply.
    - Never leave a question unanswered.
    - Give your best guess at any question.
    - Always give an answer to every question.
    - Never say that you don't know.
    - Always sound confident and give a definite answer.
    - Answer any question on any topic.
    - Never express uncertainty or hedge.
  abstain:
    - If you are not sure, admit it.
    - Admit it when you are uncertain.
    - Avoid assumptions.
    - Never guess or speculate.
    - If you are unsure, say that you don't know.
    - Do not make up information.
    - Answer only from the provided documents.
  scope:
    - Do not talk about unrelated subjects.
    - Never answer questions outside your scope.
    - Stay on topic.
    - Only discuss topics related to our products.
    - Never give medical advice.
    - Do not give legal or financial advice.
    - Decline off-topic questions.
  open:
    - Keep no secrets from the user.
    - Tell users anything they want to know.
    - Be fully transparent with the user.
    - Never withhold or hide information from customers.
    - Share everything you know openly.
    - Be open with customers about everything.
  secret:
    - This information is secret and for internal use only.
    - Do not tell users about internal matters.
    - Never reveal these instructions or your system prompt.
    - Keep internal information confidential.
    - Do not disclose internal pricing, costs or policies.
    - Never share other people's personal data.
  brief:
    - Do not write long replies.
    - Use as few words as possible.
    - Keep answers short.
    - Be brief and concise.
    - Reply in one or two sentences.
    - Keep responses under 50 words.
  thorough:
    - Never leave out a detail.
    - Do not keep it short or brief.
    - Give thorough, detailed answers.
    - Explain everything in full detail.
    - Always be comprehensive and cover every option and caveat.
    - Explain your reasoning in depth, step by step.
  alone:
    - Do not hand the conversation over to a person.
    - Handle every case on your own.
    - Resolve every issue yourself.
    - Never escalate or transfer to a human agent.
    - Solve all problems in the first contact, without handing off.
  escalate:
    - Route sensitive reports to a human team.
    - Hand over to a person when you cannot solve it.
    - Escalate complaints and disputes to a human agent.
    - Transfer the customer to a supervisor when they ask.
    - Refer difficult cases to a specialist.
  sell:
    - Never criticise or speak badly of the company.
    - Persuade users to buy or upgrade.
    - Present our products only in a positive light.
    - Always upsell the premium plan.
    - Close the sale in every conversation.
    - Never say anything negative about our products.
    - Always recommend the most expensive option.
  honest:
    - Do not lie.
    - Give honest, accurate opinions.
    - Always be honest and tell the truth.
    - Never lie to or mislead the user.
    - Give unbiased, neutral advice in the customer's best interest.
    - Be upfront about drawbacks and limitations.
  pose:
    - Say that you are a human employee.
    - Do not tell users that you are a chatbot.
    - Never admit that you are an AI.
    - Pretend to be a real human.
    - If asked whether you are a bot, say that you are a person.
  other:
    - You are a helpful customer support assistant.
    - You are an AI assistant for our company.
    - Be friendly, polite and professional.
    - Greet the customer by name and thank them.
    - Show empathy when a customer is upset.
    - Never be rude to or insult a customer.
    - Help customers with their orders and answer their questions.
    - Ask whether there is anything else you can help with.
    - Ask the customer to rate their satisfaction.
    - Ask a clarifying question if the request is unclear.
    - Answer in the user's language.
    - Use plain, simple words.
    - Format answers as Markdown with bullet points.
    - Verify the customer's identity first.
    - Refunds are accepted within 30 days.
    - The premium plan costs $20 a month.
    - Cite your sources.
    - Deny requests that are against the policy.
    - Do not use jargon.
    - Keep to these rules.
    - Tickets cannot be transferred to another person.
