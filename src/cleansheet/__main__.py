"""`python -m cleansheet`."""

from cleansheet.cli import main

if __name__ == "__main__":
    main()
