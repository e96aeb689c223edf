"""A stand-in for Rscript that runs a script in rpy2's R: python THIS SCRIPT [ARGUMENTS]."""

import os
import sys
from typing import Any

_RUN = """function(recorder, script, arguments) {
  leading <- c("R", paste0("--file=", script), "--args")
  given <- function(trailingOnly = FALSE) c(if (!trailingOnly) leading, arguments)
  attach(list(commandArgs = given), name = "arguments", warn.conflicts = FALSE)
  source(recorder)
  source(script, encoding = "UTF-8")
  invisible()
}"""


def main(script: str, *arguments: str) -> int:
    # An embedded R may not read a profile, so the recorder is started by hand.
    recorder = os.environ["R_PROFILE_USER"]
    os.environ["R_PROFILE_USER"] = os.devnull
    from rpy2 import rinterface

    rinterface.initr()
    run: Any = rinterface.evalr(_RUN)
    try:
        run(recorder, script, rinterface.StrSexpVector(arguments))
    except rinterface.embedded.RRuntimeError as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
