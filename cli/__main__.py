"""`python -m cli` is the `kor-cite` command."""

from cli.main import main

if __name__ == "__main__":
    main()
