# `coding`, for a run that nobody watches: neither a refused tool call nor a file that cannot be
# read ends it. This is the policy of `coatcheck run`.
version: 1
extends: coding

refusals: reply # the agent is told in the reply's text what was refused, and why
attachments: {documents: mask, images: mask, other: omit, unreadable: omit}

tests:
  - text: DATABASE_URL=postgres://app:plum-Otter-71@db.internal/app
    hidden: [plum-Otter-71]
    visible: [DATABASE_URL]
  - tool: Write
    arguments: {file_path: .env, content: DB_PASSWORD=plum-Otter-71}
    expect: allow
  - tool: Bash
    arguments: {command: DB_PASSWORD=plum-Otter-71 ./deploy}
    expect: block
