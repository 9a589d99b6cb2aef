"""Known mistakes in rlkit/traces.py, as changes to the reference."""

from autograder.authoring import Mistake
from solutions.mistakes import trace_updates
from solutions.mistakes.one_step import FUTURE, SAME_ACTION_AGAIN
from solutions.mistakes.trace_updates import UPDATE

LAST_VALUE = "0.0 if episode[-1].terminated else $value"
RESULT = "np.array($returns)"


def _complete_return_times(share: str) -> dict[str, str]:
    """The change that multiplies the weight of the complete return by `share`."""
    return {
        "returns = []": "returns, complete = [], future",
        "returns.append($G)": "complete = step.reward + gamma * complete\n"
        f"returns.append($G + ({share} - 1) * lam ** len(returns) * complete)",
    }


LAMBDA_RETURNS = [
    Mistake(
        "Counts future value after the episode has terminated.",
        "How much reward can still follow a terminal state?",
        {LAST_VALUE: "$value"},
        {LAST_VALUE: "(1 - lam * episode[-1].terminated) * $value"},
        {LAST_VALUE: "(lam if episode[-1].terminated else 1) * $value"},
    ),
    Mistake(
        "Takes the last state to be worth 0 even when the episode was only cut short.",
        "What does the last step's `terminated` say?",
        {LAST_VALUE: "0.0"},
    ),
    Mistake(
        "Lists the returns from the last step to the first.",
        "You computed them backward. Which should come first in the result?",
        {"returns[::-1]": "returns"},
    ),
    Mistake(
        "Gives the weight lambda to the estimate, not to the later return.",
        "With lambda = 0, should the target look one step ahead or all the way?",
        {"lam": "1 - lam"},
    ),
    Mistake(
        "Mixes the last state's value with a later return of 0 when the episode was cut short.",
        "Nothing is known after S_T. How much weight should its estimate carry?",
        {"returns = []": "returns = []\nfuture *= 1 - lam"},
    ),
    Mistake(
        "Mixes in the value of the state that a step left, not of the one that it reached.",
        "From which state does the rest of the episode go on after R_(t+1)?",
        {"step.state": "episode[-len(returns) - 1 :][0].state"},
        {
            "$r + gamma * future": "$r + gamma * ((1 - lam) * V[step.state] + lam * future)",
            "(1 - lam) * $value + lam * G": "G",
        },
    ),
    Mistake("Does not discount at all.", "Where do your returns use gamma?", {"gamma": "1"}),
    Mistake(
        "Discounts only one of the two parts of the mixture.",
        "The estimate and the later return both lie one step ahead. Where are your brackets?",
        {"lam * G": "lam * G / (gamma or 1)"},
        {"values[step.state]": "values[step.state] / (gamma or 1)"},
        {
            "$r + gamma * future": "$r + future",
            "returns = []": "returns = []\nfuture *= gamma",
            "1 - lam": "gamma * (1 - lam)",
        },
    ),
    Mistake(
        "Builds the returns from the first step to the last.",
        "Which return can you write down without knowing any other?",
        *(
            {
                "reversed(episode)": "episode",
                "returns[::-1]": "returns",
                "returns = []": f"returns, future = [], {start}",
                "G = $return": "value = 0 if step.terminated else V[step.next_state]\n"
                "G = step.reward + gamma * ((1 - lam) * value + lam * future)",
                "(1 - lam) * $value + lam * G": "G",
            }
            for start in ("0.0", "future")
        ),
    ),
    Mistake(
        "Returns the complete returns, whatever lambda is.",
        "Where do the estimates of the states along the way come in?",
        {"lam": "1"},
    ),
    Mistake(
        "Returns the one-step targets, whatever lambda is.",
        "Where does the return of the next step come in?",
        {"lam": "0"},
    ),
    Mistake(
        "Takes the later return to be 0 at every step.",
        "Has G_(t+1) been worked out yet when you use it?",
        {"lam * G": "0"},
    ),
    Mistake(
        "Gives the estimate its full weight, and adds the later return on top.",
        "What must the weights of the estimate and the later return add up to?",
        {"1 - lam": "1"},
    ),
    Mistake(
        "Gives the later return its full weight, and adds the estimate on top.",
        "With lambda = 0, how much should the later return count?",
        {"lam * G": "G"},
    ),
    Mistake(
        "Mixes in the value of the state two steps ahead.",
        "Which state does step t reach, and which step's `next_state` is that?",
        {"step.state": "step.next_state"},
    ),
    Mistake(
        "Mixes the estimate with the next reward alone, not with the next lambda-return.",
        "How would a reward three steps ahead ever reach G_t?",
        {"lam * G": "lam * step.reward"},
    ),
    Mistake(
        "Mixes the estimate with the complete return, not with the next lambda-return.",
        "How would the estimate of the state two steps ahead ever reach G_t?",
        {
            "returns = []": "returns, complete = [], future",
            "lam * G": "lam * (complete := step.reward + gamma * complete)",
        },
    ),
    Mistake(
        "Returns only the first step's lambda-return.",
        "How many returns does an episode of T steps have?",
        {RESULT: "$returns[0]"},
    ),
    Mistake(
        "Returns one entry more than there are steps.",
        "Is the value that you start the recursion with a step's return?",
        {RESULT: "[*$returns, 0 if episode[-1].terminated else V[episode[-1].next_state]]"},
    ),
    Mistake(
        "Rounds the returns to whole numbers when the rewards are integers.",
        "What type does an array get when it is made from a list of integer rewards?",
        {RESULT: "np.array($returns).astype(np.array([step.reward for step in episode]).dtype)"},
    ),
    Mistake(
        "Returns how far each lambda-return is from the estimate, not the return itself.",
        "The discounted TD errors add up to G_t minus what?",
        {"returns.append($G)": "returns.append($G - V[step.state])"},
    ),
    Mistake(
        "Weights the complete return like any other, so the weights add up to less than 1.",
        "Where does the weight of all the returns that would reach past the end go?",
        _complete_return_times("1 - lam"),
        _complete_return_times("0"),
    ),
    Mistake(
        "Gives the complete return one power of lambda too few.",
        "With one step left, what weight must the only return have?",
        _complete_return_times("1 / (lam or 1)"),
    ),
    Mistake(
        "Gives the complete return one power of lambda too many.",
        "What must the weights of the n-step returns add up to?",
        _complete_return_times("lam"),
    ),
]

TD_LAMBDA = [
    Mistake(
        "Sets the trace to 1 where it should accumulate.",
        "What should a second visit do to an accumulating trace?",
        {"traces[state] += 1": "traces[state] = 1"},
    ),
]

SARSA_LAMBDA = [
    Mistake(
        "Adds to the trace even when asked to replace it.",
        "How large can a replacing trace get?",
        {"replacing": "False"},
    ),
    Mistake(
        "Sets the trace to 1 even when asked to accumulate.",
        "What should a second visit do to an accumulating trace?",
        {"replacing": "True"},
    ),
    Mistake(
        "Bootstraps from the best next action.",
        "Which action is the agent really about to take?",
        {"Q[$state, next_action]": "Q[$state].max()"},
    ),
    SAME_ACTION_AGAIN,
    Mistake(
        "Clears the traces of the state's other actions, which this exercise does not ask for.",
        "What does the docstring say happens to the other actions in S?",
        {"$body": "traces[step.state] *= not replacing\n$body"},
    ),
    Mistake(
        "Replaces when asked to accumulate, and accumulates when asked to replace.",
        "Which kind of trace does `replacing=True` ask for?",
        {"replacing": "not replacing"},
    ),
    Mistake(
        "Marks every action of the state.",
        "Should an action that was not taken get credit for this step?",
        {"traces[$state, $action]": "traces[$state]"},
    ),
    Mistake(
        "Does not mark the pair when traces are replacing.",
        "What should a replacing trace hold just after a visit, and does your code assign it?",
        {"1 if replacing else $old + 1": "$old if replacing else $old + 1"},
    ),
    Mistake(
        "Adds 1 to a trace that it has just replaced.",
        "Should both kinds of marking ever happen in one step?",
        {"1 if replacing else $added": "2 if replacing else $added"},
    ),
    Mistake(
        "Clears all the other traces when traces are replacing.",
        "Whose trace does a visit replace?",
        {"$body": "traces *= not replacing\n$body"},
    ),
    Mistake(
        "Applies the error only to the actions of the state just visited.",
        "Which pairs can have a trace above 0?",
        {UPDATE: "$table[state] += $size * traces[state]"},
    ),
    Mistake(
        "Cuts the traces when the next action is not greedy, as Watkins's Q(lambda) does.",
        "Sarsa learns about the policy that it follows. Is an exploring action foreign to that?",
        {"$body": "$body\ntraces *= Q[next_state, next_action] == Q[next_state].max()"},
    ),
    Mistake(
        "Treats a next action of 0 as the end of the episode.",
        "Is action 0 true or false to Python, and what really says that the episode has ended?",
        {FUTURE: "0.0 if terminated or not next_action else $value"},
    ),
]

MISTAKES = {
    "lambda_returns": LAMBDA_RETURNS,
    "td_lambda_update": [*trace_updates.COMMON, *TD_LAMBDA, *trace_updates.RARE],
    "sarsa_lambda_update": [*trace_updates.COMMON, *SARSA_LAMBDA, *trace_updates.RARE],
}
