version: v2
lint:
  use:
    - STANDARD
    - COMMENT_FIELD
    - COMMENT_RPC
