# A model-written sample. Every rule is of the find/with kind, so it needs no model.
name: House terms
rules:
  - id: payment-period
    title: Time to pay
    find: within fifteen (15) days of the invoice date
    with: within forty-five (45) days of receiving the invoice
    comment: Our accounts team pays on a 45-day cycle from receipt.

  - id: suspension-notice
    title: Warning before suspension
    find: may suspend the Service without notice
    with: may suspend the Service on ten (10) days' written notice
    comment: We need time to put a missed payment right.

  - id: efforts
    title: Standard of effort
    find: commercially reasonable efforts
    with: all reasonable efforts

  - id: no-sole-discretion
    title: Discretion must be reasonable
    find: in its sole discretion
    with: acting reasonably
