- id: argvet
  name: argvet scan
  description: Finds destructive commands in scripts, Markdown, task files, workflows and Dockerfiles.
  entry: argvet scan --
  language: system
  types_or: [shell, markdown]
