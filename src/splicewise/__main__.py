"""`python -m splicewise` is the command line."""

from splicewise.cli.main import main

if __name__ == "__main__":
    main()
