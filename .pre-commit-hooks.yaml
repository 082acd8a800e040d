- id: argvet
  name: argvet scan
  description: Finds destructive commands in scripts, Markdown, task files, workflows and Dockerfiles.
  entry: argvet scan --
  language: system
  types: [text]
  # A file without an extension may be a script, a Makefile, a justfile or a Dockerfile.
  files: >-
    (?ix)(^|/)(\.?[^./]+|package\.json|\.?mise(\.[^/]+)?\.toml|(action|taskfile[^/]*)\.ya?ml|(makefile|dockerfile|containerfile)\.[^/]+)$
    |\.((ba|da|a|z|k|mk)?sh|bats|md[xc]?|markdown|mk|mak|just(file)?|dockerfile|gitlab-ci\.ya?ml)$|/workflows/[^/]+\.ya?ml$
