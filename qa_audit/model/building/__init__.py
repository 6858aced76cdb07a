"""The records of a benchmark that speakers build, by marking spans or by writing questions."""

SPANS = "spans"
QUESTIONS = "questions"
BUILDING_TASKS = (SPANS, QUESTIONS)
