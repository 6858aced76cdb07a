"""`model parity`: how well a model, and its tokenizer, handle each language."""

from collections.abc import Sequence
from pathlib import Path

from qa_audit.audit.findings import current_measurements, parity_result
from qa_audit.inference.likelihoods import CausalModel
from qa_audit.inference.token_counts import TokenCounter
from qa_audit.model.arguments import as_tuple
from qa_audit.model.errors import InputError
from qa_audit.model.measurements import ParityMeasurement
from qa_audit.model.notices import warn
from qa_audit.model.outcomes.probes import ParityResult
from qa_audit.model.python_messages import python_api
from qa_audit.probes.parity import measure_parity, original_of, paired_texts, parallel_benchmarks
from qa_audit.probes.subjects import Surroundings, check_limit
from qa_audit.workspace.measurements import write_measurement


@python_api
def model_parity(
    sources: str | Path | Sequence[str | Path] = (),
    *,
    model: str,
    original: str | Path | None = None,
    parallel: str | None = None,
    field: str | None = None,
    limit: int | None = None,
    tokenizer_only: bool = False,
    workspace: str | Path | None = None,
) -> ParityResult:
    """Compare translations with their original, by a model's likelihoods and by its tokens.

    Args:
        sources: The translated files or benchmarks. By default, the workspace's parallel ones.
        model: A causal language model's id on the hub, or its folder.
        original: The text that was translated. By default, a benchmark's own original.
        parallel: The column that identifies an item in every file, or "row". By default the
            column `id` if the files share its values, and otherwise the row.
        field: The column to compare. By default, the question or the sentence.
        limit: Use only the first items.
        tokenizer_only: Count tokens only. This works with any model's tokenizer, and without torch.
        workspace: The workspace's folder. If there is one, the results are stored for `export`.

    Returns:
        Each language's figures, and their correlation with any scores that the workspace has.

    Example:
        >>> import qa_audit
        >>> from pathlib import Path
        >>> _ = Path("en.txt").write_text("The house is small.\\nThe dog sleeps.\\n")
        >>> _ = Path("de.txt").write_text("Das Haus ist klein.\\nDer Hund ruht.\\n")
        >>> model = "distilbert/distilgpt2"
        >>> result = qa_audit.model_parity("de.txt", original="en.txt", model=model)
        >>> result.languages[0].compression_parity.value < 1
        True
    """
    check_limit(limit)
    surroundings = Surroundings.find(workspace)
    subjects = surroundings.open_all(as_tuple(sources) or parallel_benchmarks(surroundings))
    named_original = surroundings.open(str(original)) if original else None
    translations = []
    for subject in subjects:
        its_original = named_original or original_of(surroundings, subject)
        if its_original is None:
            raise InputError(
                f"{subject.name} has no original.", fix="Name it with --original FILE."
            )
        translations.append(paired_texts(subject, its_original, parallel, field, limit))
    causal_model = None
    if not tokenizer_only:
        causal_model = CausalModel(model, "Or count only the tokens, with --tokenizer-only.")
    counter = TokenCounter(model)
    measurements = [measure_parity(each, counter, causal_model) for each in translations]
    space = surroundings.workspace
    if space:
        with space.locked():
            with_likelihoods = {
                m.key for m in current_measurements(space, ParityMeasurement) if m.nlls
            }
            for measured in measurements:
                if tokenizer_only and measured.key in with_likelihoods:
                    warn(f"{measured.name}: the workspace keeps its fuller result for this model.")
                else:
                    write_measurement(space, measured)
    return parity_result(space, surroundings.config, measurements)
