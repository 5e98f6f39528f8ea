rules:
  - {id: employee, pattern: '\bEMP-\d{6}\b'}
  - {id: codenames, words: [Blue Heron, 青鹭]}
allow:
  - {kind: email, patterns: ['.*0@example\.org']}
