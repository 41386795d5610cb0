# A model-written sample. It shows the format, and is not legal advice.
name: SaaS terms, for the customer
description: We are the Customer, buying a hosted service on the supplier's paper.
rules:
  - id: payment-period
    title: Time to pay
    find: within fifteen (15) days of the invoice date
    with: within forty-five (45) days of receiving the invoice
    comment: Our accounts team pays on a 45-day cycle from receipt.

  - id: late-interest
    title: Interest on late payment
    find: 2% per month
    with: 1% per month

  - id: renewal-notice
    title: Notice of non-renewal
    find: at least ninety (90) days before
    with: at least thirty (30) days before
    comment: We review subscriptions in the month before they renew.

  - id: liability-cap
    title: Cap on liability
    instruction: Check that the cap binds both parties alike, and that it leaves the Customer a real remedy.
    preferred: A mutual cap of the fees paid or payable in the 24 months before the claim, with no cap for breach of confidentiality or the indemnities.
    fallback:
      - A mutual cap of 12 months of fees, with a separate cap of 3 times annual fees for breaches that affect Customer Data.
    unacceptable: A cap that protects the supplier alone, or one below 12 months of fees.

  - id: data-use
    title: Use of our data
    instruction: Check what the supplier may do with Customer Data.
    preferred: The supplier uses Customer Data only to provide the service to the Customer, and does not train models on it.
    fallback: The supplier may also use usage statistics that identify neither the Customer nor any person.
    unacceptable: Any licence to Customer Data that outlasts the agreement.

  - id: breach-notice
    title: Notice of a security incident
    instruction: Check that the supplier must tell the Customer of a security incident by a fixed deadline.
    preferred: Written notice within 48 hours of becoming aware of it.
    fallback: Written notice within 72 hours of confirming it.
    unacceptable: No deadline, or notice only where the law requires it.

  - id: price-rises
    title: Price rises
    instruction: Check whether and when the supplier can raise the fees.
    preferred: Fees are fixed for the initial term, and rise by no more than 3% at each renewal.
    fallback: A rise of up to 5% at each renewal, announced before the deadline for notice of non-renewal.
    unacceptable: A rise during a term, or one with no ceiling.

  - id: ip-indemnity
    title: Indemnity for infringement
    instruction: Check that the supplier defends the Customer against claims that the service infringes intellectual property. Add a clause if there is none.
    preferred: The supplier defends such claims and pays the damages, settlements and reasonable costs.
    unacceptable: No such indemnity.

  - id: exit
    title: Getting our data back
    instruction: Check that the Customer can export its data after the agreement ends, and that the supplier then deletes it.
    preferred: Export in a common format for 60 days at no charge, then deletion, confirmed in writing.
    fallback: Export for 30 days.
    unacceptable: Deletion on the day that the agreement ends.

  - id: assignment
    title: Assignment
    instruction: Check that the Customer can assign the agreement to an affiliate or a successor to its business without consent.
    fallback: Assignment with consent that is not unreasonably withheld or delayed.
