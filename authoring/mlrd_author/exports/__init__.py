"""Questions for other tools: Moodle quizzes and Anki decks."""
