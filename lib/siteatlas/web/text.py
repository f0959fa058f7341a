"""The visible text of a page, in lines."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

# Marks put into the tree, so that one native call can collect all the text. `str.split` takes
# both for white space, which keeps them out of anchors and other one-line values.
_LINE_MARK = "\x1e"
_CELL_MARK = "\x1f"

_INVISIBLE = ["script", "style", "svg", "title", "iframe", "noembed", "noframes", "datalist"]


def _tag_ids(names: str) -> frozenset[int]:
    document = LexborHTMLParser("")
    return frozenset(document.create_node(name).tag_id for name in names.split())


_BLOCKS = _tag_ids(
    "address article aside blockquote caption center dd details dialog dir div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup legend li main marquee menu "
    "nav ol option p pre section summary table textarea tr ul"
)
_BREAKS = _tag_ids("br hr")
_CELLS = _tag_ids("td th")
_GAPS = _tag_ids("img input")
# Style sheets often set these apart, so that their authors put no space between them.
_BOXES = _tag_ids("a span label button time")


def lay_out(tree: LexborHTMLParser) -> None:
    """Remove what a reader does not see, and mark where lines, cells and words end."""
    tree.strip_tags(_INVISIBLE)
    _keep_preformatted_lines(tree)
    for node in tree.css("*"):
        tag = node.tag_id
        if tag in _BLOCKS:
            node.insert_before(_LINE_MARK)
            node.insert_after(_LINE_MARK)
        elif tag in _BOXES:
            previous = node.prev
            if previous is not None and previous.tag_id in _BOXES and _are_apart(previous, node):
                node.insert_before(" ")
        elif tag in _GAPS:
            node.insert_before(" ")
        elif tag in _BREAKS:
            node.insert_before(_LINE_MARK)
        elif tag in _CELLS:
            node.insert_before(_CELL_MARK)


def text_of(laid_out: LexborHTMLParser) -> str:
    """One line for each block, break and table row, with a tab between cells."""
    lines = (
        _join_cells(line) if _CELL_MARK in line else " ".join(line.split())
        for line in laid_out.text().split(_LINE_MARK)
        if line and not line.isspace()
    )
    return "\n".join(lines)


def one_line(text: str | None) -> str:
    return " ".join(text.split()) if text else ""


def _join_cells(row: str) -> str:
    return "\t".join(filter(None, map(one_line, row.split(_CELL_MARK))))


def _are_apart(left: LexborNode, right: LexborNode) -> bool:
    """Tell "Mill Lane 4|12345 Town" and "Home|About" from one word in two styles: "W|ord"."""
    first = right.text()[:1]
    if first.isdigit():
        return True
    return first.isupper() and not left.text()[-1:].isupper()


def _keep_preformatted_lines(tree: LexborHTMLParser) -> None:
    for block in tree.css("pre:not(pre pre)"):
        for node in list(block.traverse(include_text=True)):
            if (text := node.text_content) and "\n" in text:
                node.replace_with(text.replace("\n", _LINE_MARK))
