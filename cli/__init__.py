"""The `kor-cite` command. Each command parses, calls one use case of `kor_cite`, and prints."""
