"""``python -m rport``: the ``rport`` command, where its folder is not on the PATH."""

from rport.cli import main

if __name__ == "__main__":
    main(prog_name="rport")
