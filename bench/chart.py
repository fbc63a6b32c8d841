"""Draws how many times as fast as its peer each headline row is."""

from bench.race import Result

LABEL_WIDTH, BAR_WIDTH, ROW_HEIGHT, TOP = 190, 400, 22, 40


def chart(results: list[Result]) -> str:
    """An SVG image. The dashed line is the peer's speed."""
    bars = [
        (result.row.name, result.ratio, result.row.peer.name)
        for result in results
        if result.ratio and result.row.headline
    ]
    scale = BAR_WIDTH / max([1, *(ratio for _, ratio, _ in bars)])
    width, height = LABEL_WIDTH + BAR_WIDTH + 130, TOP + ROW_HEIGHT * len(bars) + 10
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        ' font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        '<text x="10" y="22" font-weight="bold">Times as fast as the peer (dashed line)</text>',
    ]
    for number, (name, ratio, peer) in enumerate(bars):
        y, length = TOP + ROW_HEIGHT * number, round(ratio * scale)
        parts += [
            f'<text x="{LABEL_WIDTH - 8}" y="{y + 13}" text-anchor="end">{name}</text>',
            f'<rect x="{LABEL_WIDTH}" y="{y}" width="{length}" height="17" fill="#2b7bba"/>',
            f'<text x="{LABEL_WIDTH + length + 6}" y="{y + 13}">{ratio:.1f}x {peer}</text>',
        ]
    x = LABEL_WIDTH + round(scale)
    parts.append(f'<path d="M{x} {TOP - 4}V{height - 8}" stroke="black" stroke-dasharray="3"/>')
    return "\n".join([*parts, "</svg>\n"])
