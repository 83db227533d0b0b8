"""Printing that the parts and `solve` share."""

from mlrd_author.authoring import Script

_RULES = {
    "td0": r"$V(s) \leftarrow V(s) + \alpha\,(r + \gamma V(s') - V(s))$",
    "q-learning": r"$Q(s, a) \leftarrow Q(s, a) + \alpha\,(r + \gamma \max_{a'} Q(s', a') - Q(s, a))$",
    "sarsa": r"$Q(s, a) \leftarrow Q(s, a) + \alpha\,(r + \gamma Q(s', a') - Q(s, a))$, where $a'$ is the next action",
}


def update_rule(p: Script, algorithm: str) -> None:
    p.explain("After a move from $s$ to $s'$ with reward $r$, and counting a terminal state as 0:")
    p.line(_RULES[algorithm])
