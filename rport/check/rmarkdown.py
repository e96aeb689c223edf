"""The R code of an R Markdown file, as a script with each statement on its original line."""

import json
import re

_OPENING = re.compile(r"([\t >]*)(`{3,})\s*\{(\w+)(.*)\}\s*$")
_INLINE = re.compile(r"(?<!`)`r[ #]([^`]+)`")
_YAML_OPTION = re.compile(r"\s*#\|\s*(eval|error)\s*[:=]\s*(?:!expr\s+)?(.+?),?\s*$")
_HEADER_OPTION = re.compile(r"\b(eval|error)\s*=\s*((?:[^,()]|\((?:[^()]|\([^()]*\))*\))+)")
_QUOTED_OPTION = re.compile(r"""\b(?!eval|error)[\w.]+\s*=\s*("(?:\\.|[^"\\])*"|'[^']*')""")
_TRUTH = {"T": True, "TRUE": True, "true": True, "F": False, "FALSE": False, "false": False}


def extract_code(text: str, name: str) -> str:
    """Keep the chunks that knitr would run, and inline code. `name` is the file's own."""
    lines = re.split(r"\r\n|\r|\n", text)
    code = [""] * len(lines)
    at = 0
    while at < len(lines):
        if opening := _OPENING.match(lines[at]):
            prefix, fence, engine, header = opening.groups()
            ends = (i for i in range(at + 1, len(lines)) if lines[i].strip("\t >") == fence)
            end = next(ends, None)
            if end is None:
                raise ValueError(f"the chunk that opens at line {at + 1} of {name} is never closed")
            if engine in "rR":
                body = [line.removeprefix(prefix) for line in lines[at + 1 : end]]
                code[at : end + 1] = _chunk(header, body, f"line {at + 1} of {name}")
            at = end
        else:
            code[at] = "".join(map(_inline, _INLINE.findall(lines[at])))
        at += 1
    start = "options(device = function(...) grDevices::pdf(NULL)); "
    if lines[0].strip() == "---" and any(line.startswith("params:") for line in lines):
        source = f"readLines({json.dumps(name, ensure_ascii=False)}, encoding = 'UTF-8')"
        start += f"params <- lapply(knitr::knit_params({source}), `[[`, 'value'); "
    return start + "\n".join(code) + "\n"


def _inline(code: str) -> str:
    if "#" in code:  # A comment would swallow the rest of the line.
        code = f"eval(parse(text = {json.dumps(code, ensure_ascii=False)}))"
    return f"invisible({{{code}}}); "


def _chunk(header: str, body: list[str], where: str) -> list[str]:
    """The chunk's lines, with its two fences."""
    if re.search(r"\b(child|ref\.label|code|file)\s*=", header):
        raise ValueError(
            f"the chunk at {where} takes its code from elsewhere: record the script that "
            "knitr::purl() makes of the document"
        )
    given = dict(_HEADER_OPTION.findall(_QUOTED_OPTION.sub("", header)))
    given |= {found[1]: found[2] for line in body if (found := _YAML_OPTION.match(line))}
    condition = given.get("eval", "TRUE").strip()
    if re.fullmatch(r"[-\d\s:,c()L]*\d[-\d\s:,c()L]*", condition):
        raise ValueError(
            f"the chunk at {where} picks its statements by number: make `eval` TRUE or FALSE"
        )
    if _TRUTH.get(condition) is False:
        return [""] * (len(body) + 2)
    before, after = ("", "") if condition in _TRUTH else (f"if ({condition}) {{", "}; ")
    if _TRUTH.get(given.get("error", "").strip()):
        before, after = f"options(error = expression()); {before}", f"{after}options(error = NULL)"
    return [before, *body, after]
