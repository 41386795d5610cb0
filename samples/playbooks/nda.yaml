# A model-written sample. It shows the format, and is not legal advice.
name: Non-disclosure agreement
description: Both parties will share information, and we expect to share more than we receive.
rules:
  - id: mutual
    title: Both parties are bound
    instruction: Check that every duty of confidence binds both parties.
    unacceptable: Duties that bind us alone.

  - id: definition
    title: What is confidential
    instruction: Check that information is protected whether or not it is marked.
    preferred: All information that is marked confidential, or that a reasonable person would take to be so, in any form.
    fallback: Spoken information is protected if it is confirmed in writing within 30 days.
    unacceptable: Only marked documents are protected.

  - id: exclusions
    title: The usual exclusions
    instruction: Check for exclusions of what is public, already known, received from another without restriction, or developed independently. Add any that is missing.

  - id: duration
    title: How long the duties last
    instruction: Check how long information stays protected.
    preferred: Five years from disclosure, and trade secrets for as long as they remain secret.
    fallback: Three years from disclosure, with the same rule for trade secrets.
    unacceptable: Less than two years.

  - id: compelled-disclosure
    title: Disclosure required by law
    instruction: Check that a party may disclose what the law requires, after warning the other where it lawfully can.

  - id: residuals
    title: No residuals clause
    instruction: Check that nothing lets the recipient use what its staff happen to remember.
    preferred: No such right.
    unacceptable: A right that reaches source code, prices or customer lists.

  - id: no-restraints
    title: No restraints of trade
    instruction: Check that there is no non-compete, exclusivity or ban on hiring.
    preferred: None of them.
    fallback: A mutual ban on soliciting staff who took part in the talks, for 6 months, that allows general advertisements.
    unacceptable: Any non-compete.

  - id: return
    title: Return or destruction
    instruction: Check that information is returned or destroyed on request, apart from backups and what the law requires to be kept, which stay protected.
