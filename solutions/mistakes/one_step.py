"""Mistakes that any one-step update can have. The commonest come first.

They fit a reference with these two statements, whatever its entry and its next value are:

    future = 0.0 if terminated else NEXT_VALUE
    ENTRY += alpha * (reward + gamma * future - ENTRY)
"""

from autograder.authoring import Mistake

FUTURE = "0.0 if terminated else $value"
UPDATE = "$entry += alpha * ($target - $old)"

COMMON = [
    Mistake(
        "Counts future value after the episode has ended.",
        "How much reward can still follow a terminal state?",
        {FUTURE: "$value"},
    ),
    Mistake(
        "Does not discount the next state's value.",
        "Where does your update use gamma?",
        {"gamma": "1"},
    ),
    Mistake(
        "Adds a share of the target without subtracting the old estimate.",
        "If the estimate already equals the target, how much should it change?",
        {UPDATE: "$entry += alpha * $target"},
    ),
    Mistake(
        "Replaces the entry with the change that should be added to it.",
        "If the TD error is 0, what should the entry hold afterward?",
        {"$entry += $change": "$entry = $change"},
    ),
    Mistake(
        "Discards the final reward along with the terminal state's value.",
        "Which part of the target is still real when the episode ends?",
        {"reward": "0.0 if terminated else reward"},
    ),
    Mistake(
        "Discounts the old estimate as well as the next state's value.",
        "Which of the two values lies one step in the future?",
        {UPDATE: "$entry += alpha * ($target - gamma * $old)"},
    ),
    Mistake(
        "Moves the estimate away from the target.",
        "If the target is higher than the estimate, which way should the estimate go?",
        {"$entry += $change": "$entry -= $change"},
    ),
]

RARE = [
    Mistake(
        "Learns nothing from the step that ends an episode.",
        "If the only reward comes on the last step, how would it ever reach the table?",
        {"$entry += $change": "if not terminated: $entry += $change"},
    ),
    Mistake(
        "Adds the old estimate to the entry a second time.",
        "What does += already add? With a step size of 0, what should the entry hold?",
        {"$entry += $change": "$entry += $entry + $change"},
    ),
    Mistake(
        "Sets the entry to the reward when the episode ends, ignoring the step size.",
        "The final reward may be noisy. Should one sample of it erase all the earlier ones?",
        {"alpha": "1 if terminated else alpha"},
    ),
    Mistake(
        "Counts future value only when the episode has ended.",
        "What does it mean for `terminated` to be true?",
        {FUTURE: "$value if terminated else 0.0"},
    ),
    Mistake(
        "Discounts the reward as well as the next state's value.",
        "With gamma = 0, what should the target be?",
        {"reward": "gamma * reward"},
    ),
    Mistake(
        "Overwrites the entry with the target, ignoring the step size.",
        "How far toward the target should one sample move the estimate?",
        {"alpha": "1"},
    ),
    Mistake(
        "Gives the weight alpha to the old estimate, not to the target.",
        "With a tiny step size, should the entry change a little or a lot?",
        {"alpha": "1 - alpha"},
    ),
    Mistake(
        "Subtracts the old estimate outside the step size's brackets.",
        "With a tiny step size, how much of the old estimate should remain?",
        {UPDATE: "$entry += alpha * $target - $old"},
    ),
    Mistake(
        "Multiplies only the reward by the step size.",
        "Which terms make up the TD error, and where are your brackets?",
        {"alpha * ($reward + $future - $old)": "alpha * $reward + $future - $old"},
    ),
    Mistake(
        "Uses the reward alone as the target.",
        "What stands in for all the rewards that come after this one?",
        {"gamma": "0"},
    ),
    Mistake(
        "Leaves the reward out of the target.",
        "Which part of the target comes from the environment?",
        {"reward": "0"},
    ),
]

# These fit an update whose next value is `max(Q[next_state].tolist())`.
MAXIMUM = [
    Mistake(
        "Uses the number of the best action as if it were its value.",
        "What is the difference between max and argmax?",
        {"max($row)": "np.argmax($row)"},
    ),
    Mistake(
        "Takes the maximum in the state just left.",
        "From which state does the rest of the episode go on?",
        {"next_state": "state"},
    ),
    Mistake(
        "Never lets the best next value fall below 0.",
        "What is the maximum of a row whose values are all negative?",
        {"max($row)": "max(0, *$row)"},
    ),
    Mistake(
        "Bootstraps from the action just taken, not from the best one.",
        "Which action would a greedy policy take in S'?",
        {"max($row)": "$row[action]"},
    ),
    Mistake(
        "Takes the maximum over the whole table.",
        "Which actions are open to the agent after this step?",
        {"Q[next_state]": "Q.ravel()"},
    ),
]

# This one fits only an update that is given `next_action`.
SAME_ACTION_AGAIN = Mistake(
    "Looks up the next state with the action just taken.",
    "The step has two actions in play. Which one belongs to S'?",
    {"next_action": "action"},
)
