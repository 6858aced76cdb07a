"""Write an item's view as plain text, for a model to read."""

from qa_audit.model.view import Block, ItemView, Listing, Options, Passage


def plain_text(view: ItemView) -> str:
    return "\n\n".join(f"{block.title}:\n{_body(block)}".lstrip(":\n") for block in view.blocks)


def _body(block: Block) -> str:
    if isinstance(block, Passage):
        return block.text or "(empty)"
    if isinstance(block, Listing):
        return "\n".join(block.entries) or "(empty)"
    if isinstance(block, Options):
        return "\n".join(
            f"{option.key}. {option.text}" + ("  (marked as right)" if option.gold else "")
            for option in block.options
        )
    return "\n".join(" ".join([token, *tags]) for token, tags in block.tokens)
