- id: argvet
  name: argvet scan
  description: Finds destructive commands in shell scripts and in the shell blocks of Markdown files.
  entry: argvet scan --
  language: system
  types_or: [shell, markdown]
