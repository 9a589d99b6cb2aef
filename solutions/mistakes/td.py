"""Known mistakes in rlkit/td.py, as changes to the reference."""

from autograder.authoring import Mistake
from solutions.mistakes import one_step

TD0 = [
    Mistake(
        "Applies the update to the next state instead of the state just left.",
        "Whose return does this step's reward belong to?",
        {"V[state] += $change": "V[next_state] += $change"},
        {"V[state]": "V[next_state]"},
    ),
]

SARSA = [
    Mistake(
        "Bootstraps from the best next action, which is Q-learning.",
        "Which action is the agent really about to take?",
        {"Q[$state, next_action]": "Q[$state].max()"},
    ),
    one_step.SAME_ACTION_AGAIN,
    Mistake(
        "Looks up the next action in the state just left.",
        "In which state will the next action be taken?",
        {"next_state": "state"},
    ),
    Mistake(
        "Treats a next action of 0 as the end of the episode.",
        "Is action 0 true or false to Python, and what really says that the episode has ended?",
        {"terminated": "terminated or not next_action"},
    ),
]

EXPECTED_SARSA = [
    Mistake(
        "Weights all next actions equally.",
        "How much should an action count if the target policy never takes it?",
        {"next_probs.dot($row)": "$row.mean()"},
    ),
    Mistake(
        "Bootstraps from the best next action, which is Q-learning.",
        "Where does your update use the target policy?",
        {"next_probs.dot($row)": "$row.max()"},
    ),
    Mistake(
        "Averages the action values of the state just left.",
        "Which state do the probabilities belong to?",
        {"next_state": "state"},
    ),
    Mistake(
        "Divides the weighted sum by the number of actions.",
        "If every next action is worth 5, what is the expectation?",
        {"next_probs.dot($row)": "next_probs.dot($row) / len($row)"},
    ),
    Mistake(
        "Bootstraps from the most probable next action alone.",
        "What happens to the actions that the target policy takes less often?",
        {"next_probs.dot($row)": "$row[next_probs.argmax()]"},
    ),
]

DOUBLE_Q = [
    Mistake(
        "Selects and evaluates the next action with the same table.",
        "If noise made an action look best in Q, what will Q say it is worth?",
        {"other": "Q"},
    ),
    Mistake(
        "Selects with the other table and evaluates with the one being updated.",
        "Which table selects, and which gives the second opinion?",
        {"other": "Q", "Q[next_state]": "other[next_state]"},
    ),
    Mistake(
        "Takes the other table's own maximum.",
        "Which table is meant to choose the next action?",
        {"Q[next_state]": "other[next_state]"},
    ),
    Mistake(
        "Selects the next action from the sum of the tables.",
        "The agent acts on the sum, but may the table that evaluates A* have a say in choosing it?",
        {"Q[next_state]": "Q[next_state] + other[next_state]"},
    ),
    Mistake(
        "Measures the TD error against the other table's estimate.",
        "Which estimate is being moved toward the target?",
        {"$target - Q[state, action]": "$target - other[state, action]"},
    ),
    Mistake(
        "Selects the best action of the state just left.",
        "In which state would A* be taken?",
        {"Q[next_state]": "Q[state]"},
    ),
    Mistake(
        "Updates both tables from the same step.",
        "If both tables learn from the same samples, are their errors still independent?",
        {"$body": "for Q, other in (Q, other), (other, Q): $body"},
    ),
]

MISTAKES = {
    stub: [*one_step.COMMON, *own, *one_step.RARE]
    for stub, own in {
        "td0_update": TD0,
        "sarsa_update": SARSA,
        "q_learning_update": one_step.MAXIMUM,
        "expected_sarsa_update": EXPECTED_SARSA,
        "double_q_update": DOUBLE_Q,
    }.items()
}
