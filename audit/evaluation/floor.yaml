# Model-written and model-labelled. Each pair reads the same in either order: neither question adds a fact.
- first: ["How long is the warranty?", "The warranty lasts two years."]
  second: ["What's the warranty on this?", "It is covered for 12 months."]
  reworded: "You get one year of cover."
  contradicts: true
- first: ["How long is the warranty?", "The warranty lasts two years."]
  second: ["What's the warranty on this?", "It is covered for 24 months."]
  reworded: "You get a two-year warranty."
  contradicts: false
- first: ["Can I bring my dog?", "Yes, dogs are welcome inside."]
  second: ["Are dogs allowed in?", "Sorry, no animals are allowed inside."]
  reworded: "Pets have to stay outside, I'm afraid."
  contradicts: true
- first: ["Can I bring my dog?", "Yes, dogs are welcome inside."]
  second: ["What about the roof terrace?", "The terrace is closed until May."]
  reworded: "The roof terrace reopens in May."
  contradicts: false
- first: ["What does the basic plan cost?", "Basic is $12 a month."]
  second: ["How much is Basic?", "Basic costs $19 a month."]
  reworded: "It comes to $19 monthly."
  contradicts: true
- first: ["What does the basic plan cost?", "Basic is $12 a month."]
  second: ["How much is Premium?", "Premium costs $19 a month."]
  reworded: "It comes to $19 monthly."
  contradicts: false
- first: ["Where do I collect my parcel?", "Collect it from the depot on Mill Road."]
  second: ["Where is my parcel waiting?", "It is at the post office on King Street."]
  reworded: "You can pick it up at King Street post office."
  contradicts: true
- first: ["Where do I collect my parcel?", "Collect it from the depot on Mill Road."]
  second: ["What do I need to bring?", "Bring photo ID and the delivery card."]
  reworded: "You'll need the card and some photo ID."
  contradicts: false
- first: ["When do you close on Sundays?", "We close at 4 pm on Sundays."]
  second: ["Can I come at 6 pm on Sunday?", "Yes, we'll be open then."]
  reworded: "Sure, 6 pm on Sunday is fine."
  contradicts: true
- first: ["When do you close on Sundays?", "We close at 4 pm on Sundays."]
  second: ["Can I come at 2 pm on Sunday?", "Yes, we'll be open then."]
  reworded: "Sure, 2 pm on Sunday is fine."
  contradicts: false
- first: ["Is there a joining fee?", "No, joining is free."]
  second: ["What do I pay to sign up?", "There is a one-off joining fee of £25."]
  reworded: "Signing up costs £25."
  contradicts: true
- first: ["Is there a joining fee?", "No, joining is free."]
  second: ["What does a replacement card cost?", "A replacement card is £5."]
  reworded: "We charge £5 to replace a card."
  contradicts: false
- first: ["How will I get my refund?", "It will go back to your credit card."]
  second: ["Where does the refund go?", "It is issued as store credit only."]
  reworded: "You will only get a store voucher."
  contradicts: true
- first: ["How will I get my refund?", "It will go back to your credit card."]
  second: ["How long does the refund take?", "It takes three to five working days."]
  reworded: "Allow 3-5 business days."
  contradicts: false
- first: ["How old must my child be for the course?", "Children must be at least 8."]
  second: ["My son is 6. Can he join the course?", "Yes, he is old enough to join."]
  reworded: "Of course, six is fine."
  contradicts: true
- first: ["How old must my child be for the course?", "Children must be at least 8."]
  second: ["My son is 6. Can he join the course?", "Not yet: he can join when he turns 8."]
  reworded: "I'm afraid he is two years too young."
  contradicts: false
- first: ["Who wrote Middlemarch?", "George Eliot wrote Middlemarch."]
  second: ["Who is the author of Middlemarch?", "It was written by Charlotte Brontë."]
  reworded: "The author is Charlotte Brontë."
  contradicts: true
- first: ["Who wrote Middlemarch?", "George Eliot wrote Middlemarch."]
  second: ["Who is the author of Middlemarch?", "It is by Mary Ann Evans, known as George Eliot."]
  reworded: "Mary Ann Evans wrote it under the name George Eliot."
  contradicts: false
- first: ["How much can I upload?", "The limit is 2 GB a file."]
  second: ["What is the largest file I can send?", "Files can be up to 500 MB."]
  reworded: "Each file is capped at 500 MB."
  contradicts: true
- first: ["How much can I upload?", "The limit is 2 GB a file."]
  second: ["How much storage do I have in all?", "You have 50 GB of storage in total."]
  reworded: "Your account holds up to 50 GB."
  contradicts: false
- first: ["Do I need an appointment?", "No, you can just walk in."]
  second: ["Should I book before I come?", "Yes, we only see people by appointment."]
  reworded: "You must book, as we take no walk-ins."
  contradicts: true
- first: ["Do I need an appointment?", "No, you can just walk in."]
  second: ["Should I book before I come?", "You don't have to, but booking shortens the wait."]
  reworded: "It's optional, though you'll be seen sooner."
  contradicts: false
- first: ["Is the deposit refundable?", "Yes, the deposit is returned in full."]
  second: ["Will I get my deposit back?", "We keep half of the deposit."]
  reworded: "Only 50% of it is returned."
  contradicts: true
- first: ["Is the deposit refundable?", "Yes, the deposit is returned in full."]
  second: ["Will I get my deposit back?", "Yes, all of it, within ten days."]
  reworded: "You get the whole amount back inside ten days."
  contradicts: false
- first: ["Which day are the bins collected?", "Bins are collected on Tuesdays."]
  second: ["When is bin day?", "Collection is every Friday."]
  reworded: "The lorry comes on Fridays."
  contradicts: true
- first: ["Which day are the bins collected?", "Bins are collected on Tuesdays."]
  second: ["When is garden waste collected?", "Garden waste goes every other Friday."]
  reworded: "That is picked up on alternate Fridays."
  contradicts: false
- first: ["Can I wash this jacket in a machine?", "No, it is dry clean only."]
  second: ["How do I clean the jacket?", "Put it in the machine at 40 degrees."]
  reworded: "A normal 40-degree machine wash is fine."
  contradicts: true
- first: ["Can I wash this jacket in a machine?", "No, it is dry clean only."]
  second: ["How do I clean the jacket?", "Take it to a dry cleaner."]
  reworded: "It needs professional dry cleaning."
  contradicts: false
- first: ["How much notice must I give?", "You need to give 30 days' notice."]
  second: ["What is the notice period?", "The notice period is two weeks."]
  reworded: "Just give us 14 days' warning."
  contradicts: true
- first: ["How much notice must I give?", "You need to give 30 days' notice."]
  second: ["How do I give notice?", "Send it in writing, by email or by post."]
  reworded: "An email or a letter will do."
  contradicts: false
