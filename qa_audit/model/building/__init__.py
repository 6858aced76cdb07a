"""The records of a benchmark that speakers build, by marking spans or by writing questions."""

SPANS = "spans"
QUESTIONS = "questions"
BUILDING_TASKS = (SPANS, QUESTIONS)
# Checking the values that a model has extracted from a paper. It uses the same machinery.
FACTS = "facts"
OTHER_TASKS = (*BUILDING_TASKS, FACTS)
