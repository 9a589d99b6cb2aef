"""Known mistakes in rlkit/control.py, as changes to the reference."""

from autograder.authoring import Mistake

CHOOSE = "_choose(self.Q[state], self.epsilon, self.rng)"
END = "def end(self, reward): $body"

FIRST_BEST = Mistake(
    "Always takes the same one of several best actions.",
    "At the start, when all values are equal, which actions will your agent ever take greedily?",
    {"value == max(row)": "action == row.index(max(row))"},
    {"value == max(row)": "action == len(row) - 1 - row[::-1].index(max(row))"},
)
EXPLORATION = [
    Mistake(
        "Explores with probability 1 - epsilon.",
        "How often should an agent with epsilon = 0 explore?",
        {"rng.random() < epsilon": "rng.random() > epsilon"},
    ),
    Mistake(
        "Never explores.",
        "Where does your agent use epsilon?",
        {"rng.random() < epsilon": "False"},
    ),
    Mistake(
        "Leaves out the best action when it explores.",
        "With epsilon = 1, how likely should each action be?",
        {"explores or value == max(row)": "(value == max(row)) != explores"},
    ),
    Mistake(
        "Explores less often than epsilon says.",
        "Your agent draws the exploratory action from all the actions. How often should it do so?",
        {"rng.random() < epsilon": "rng.random() < epsilon / len(row)"},
    ),
    Mistake(
        "Explores half as often as epsilon says.",
        "With epsilon = 1, how likely should each action be?",
        {"rng.random() < epsilon": "rng.random() < epsilon / 2"},
    ),
    Mistake(
        "Decides whether to explore with a normal number, and not a uniform one.",
        "With epsilon = 0, how often is your random number below epsilon?",
        {"rng.random() < epsilon": "rng.normal() < epsilon"},
    ),
    Mistake(
        "Acts at random whenever the best value is 0.",
        "In the row [-2, 0, 0], which actions may a greedy agent take?",
        {"explores or $best": "explores or not max(row) or $best"},
    ),
    Mistake(
        "Never explores the last action.",
        "Does the function that draws your action include its upper bound?",
        {"explores or $best": "action < len(row) - 1 if explores else $best"},
    ),
    Mistake(
        "Takes the first action of an episode greedily, whatever epsilon is.",
        "Which policy should choose the action in `start`?",
        {
            "def start(self, state):\n    action = $choice\n    $rest": (
                "def start(self, state):\n"
                "    action = _choose(self.Q[state], 0, self.rng)\n    $rest"
            )
        },
    ),
    Mistake(
        "Explores too little over many episodes, as it would if epsilon shrank.",
        "This agent is asked to keep its epsilon. Which value does yours use in episode 100?",
        *(
            {END: f"def end(self, reward):\n    $body\n    self.epsilon *= {rate}"}
            for rate in (0.99, 0.5, 0.98, 0.995, 0.997, 0.998, 0.999)
        ),
    ),
]

NO_LAST_UPDATE = Mistake(
    "Learns nothing from the last step of an episode.",
    "In a maze that pays only at the goal, which call brings the reward?",
    {END: "def end(self, reward): pass"},
)
NO_DISCOUNT = Mistake(
    "Does not discount.",
    "Where does your agent use gamma?",
    {"self.gamma": "1"},
)
STEP_SIZE = [
    Mistake(
        "Never changes the table Q that it was given.",
        "Does your update assign to an entry of that table, or to a copy or a local name?",
        {"self.Q[$pair] += $change": "pass"},
        {"Q, alpha, gamma, epsilon, rng": "Q.copy(), alpha, gamma, epsilon, rng"},
    ),
    Mistake(
        "Adds alpha times the target, without subtracting the old value.",
        "If the estimate already equals the target, how far should it move?",
        {"self.alpha * ($target - self.Q[$pair])": "self.alpha * $target"},
    ),
    Mistake(
        "Replaces the value by the change that should be added to it.",
        "If the estimate already equals the target, what does your update leave in Q?",
        {"self.Q[$pair] += $change": "self.Q[$pair] = $change"},
    ),
    Mistake(
        "Moves all the way to the target, whatever alpha is.",
        "Where does your agent use alpha?",
        {"self.alpha": "1"},
    ),
]
STALE_PAIR = [
    Mistake(
        "Goes on updating the first state and action of the episode.",
        "After `step` has returned, which pair does the next reward belong to?",
        {
            "def step(self, reward, state):\n    $body\n    self.pair = $pair\n    return action": (
                "def step(self, reward, state):\n    $body\n    return action"
            )
        },
    ),
    Mistake(
        "Remembers the new state, but keeps the episode's first action.",
        "After `step` has returned, which action does the next reward belong to?",
        {
            "def step(self, reward, state):\n    $body\n    self.pair = $pair\n    return action": (
                "def step(self, reward, state):\n    $body\n"
                "    self.pair = state, self.pair[1]\n    return action"
            )
        },
    ),
]
BOOTSTRAPS_AT_THE_END = Mistake(
    "Counts future value after the episode has ended.",
    "How much reward can still follow a terminal state?",
    {"self.learn(reward)": "self.learn(reward + self.gamma * self.Q[self.pair])"},
    {"self.learn(reward)": "self.learn(reward + self.gamma * self.Q[self.pair[0]].max())"},
    {"self.experience(reward, None)": "self.experience(reward, self.pair[0])"},
)
STATE_ZERO = Mistake(
    "Takes a next state of 0 for the end of the episode.",
    "Is the state 0 true or false to Python?",
    {"next_state is None": "not next_state"},
    {"self.Q[state, action]": "(self.Q[state, action] if state else 0)"},
    {"max(self.Q[state].tolist())": "(self.Q[state].max() if state else 0)"},
)
EXPECTED_TARGET = Mistake(
    "Bootstraps from the mean over the next actions, as Expected Sarsa does.",
    "Which action is the agent really about to take?",
    {
        "self.Q[state, action]": (
            "(self.epsilon * self.Q[state].mean() + (1 - self.epsilon) * self.Q[state].max())"
        )
    },
)
SECOND_DRAW = Mistake(
    "Takes another action than the one that it learned from.",
    "The target uses A'. How many times does `step` choose an action?",
    {"self.Q[state, action]": f"self.Q[state, {CHOOSE}]"},
    {"self.learn(reward + $future)": f"self.learn(reward + $future)\naction = {CHOOSE}"},
)
GREEDY_TARGET = Mistake(
    "Bootstraps from the best next action, as Q-learning does.",
    "Which action is the agent really about to take?",
    {"self.Q[state, action]": "self.Q[state].max()"},
)
MAXIMUM = [
    Mistake(
        "Starts its search for the maximum from a number that is too high.",
        "What is the maximum of a row whose values are all negative?",
        {"max($row.tolist())": "max(0, *$row)"},
    ),
    Mistake(
        "Uses the index of the best next action in place of its value.",
        "What does argmax give, and what does the target need?",
        {"max($row.tolist())": "$row.argmax()"},
    ),
]

SARSA = [
    SECOND_DRAW,
    GREEDY_TARGET,
    EXPECTED_TARGET,
    FIRST_BEST,
    NO_LAST_UPDATE,
    BOOTSTRAPS_AT_THE_END,
    Mistake(
        "Updates the new state and action, not those that earned the reward.",
        "When your update runs, what do the stored state and action hold?",
        {"self.learn(reward + $future)": "self.pair = state, action\nself.learn(reward + $future)"},
    ),
    Mistake(
        "Looks up the next state with the action just taken.",
        "Two actions are in play. Which one belongs to S'?",
        {"self.Q[state, action]": "self.Q[state, self.pair[1]]"},
    ),
]

Q_LEARNING = [
    Mistake(
        "Bootstraps from an action that it chooses, as Sarsa does.",
        "Should the target change when the next action is an exploratory one?",
        {
            f"self.learn(reward + $future)\naction = {CHOOSE}": (
                f"action = {CHOOSE}\nself.learn(reward + self.gamma * self.Q[state, action])"
            )
        },
        {"max(self.Q[state].tolist())": f"self.Q[state, {CHOOSE}]"},
    ),
    FIRST_BEST,
    NO_LAST_UPDATE,
    BOOTSTRAPS_AT_THE_END,
    Mistake(
        "Takes the maximum in the state just left.",
        "Which state comes after the reward?",
        {"max(self.Q[state].tolist())": "self.Q[self.pair[0]].max()"},
    ),
    *MAXIMUM,
]

N_STEP = [
    Mistake(
        "Drops the last n - 1 updates of an episode.",
        "When `end` is called, how many pairs are still waiting for their update?",
        {"self.waiting()": "range(int(len(self.rewards) == self.n))"},
        {"self.waiting()": "[0]"},
    ),
    Mistake(
        "Carries steps over from one episode into the next.",
        "What do your lists hold when the second episode starts?",
        {
            "self.pairs, self.rewards = [], []": "pass",
            "len(self.rewards) == self.n": "len(self.rewards) >= self.n",
        },
        {"self.pairs, self.rewards = [], []": "pass"},
        {
            "self.pairs, self.rewards = [], []": "pass",
            "len(self.rewards) == self.n": "len(self.rewards) >= self.n",
            "self.gamma ** len(rewards)": "self.gamma**self.n",
        },
        {
            "self.pairs, self.rewards = [], []": (
                "keep = self.n - 1\n"
                "del self.pairs[: max(len(self.pairs) - keep, 0)]\n"
                "del self.rewards[: max(len(self.rewards) - keep, 0)]"
            )
        },
    ),
    Mistake(
        "Discounts the last value by gamma, and not by gamma to the power n.",
        "How many steps lie between the updated pair and the one that it bootstraps from?",
        {"self.gamma ** len(rewards)": "self.gamma"},
    ),
    Mistake(
        "Discounts the last value by one power of gamma too few.",
        "With n = 1, does your target equal Sarsa's?",
        {"self.gamma ** len(rewards)": "self.gamma ** (len(rewards) - 1)"},
    ),
    FIRST_BEST,
    SECOND_DRAW,
    GREEDY_TARGET,
    EXPECTED_TARGET,
    Mistake(
        "Cuts the rewards to whole numbers.",
        "Which type of number can the array that stores your rewards hold?",
        {"self.rewards.append(reward)": "self.rewards.append(int(reward))"},
    ),
    Mistake(
        NO_LAST_UPDATE.diagnosis,
        NO_LAST_UPDATE.hint,
        {END: "def end(self, reward): self.pairs, self.rewards = [], []"},
    ),
    Mistake(
        "Waits for n + 1 rewards before it updates.",
        "With n = 1, when should the first update happen?",
        {"len(self.rewards) == self.n": "len(self.rewards) > self.n"},
    ),
    Mistake(
        "Adds up the rewards without discounting them.",
        "Should a reward that comes two steps later count as much as the first?",
        {"self.gamma**k * reward": "reward"},
    ),
    Mistake(
        "Discounts the first reward too.",
        "With n = 1, does your target equal Sarsa's?",
        {"self.gamma**k * reward": "self.gamma ** (k + 1) * reward"},
    ),
    Mistake(
        "Leaves out the value of the pair that comes n steps later.",
        "The episode goes on after the n rewards. What stands for the rest of it?",
        {"self.Q[state, action]": "0.0"},
    ),
    Mistake(
        "Gives all the waiting pairs the same rewards at the end.",
        "Which of the stored rewards came after the newest pair?",
        {"self.rewards[time:]": "self.rewards"},
    ),
]

DYNA = [
    Mistake(
        "Forgets its model when an episode starts.",
        "Does the world change between episodes? What can planning use on the first step?",
        {
            "def start(self, state): $body": (
                "def start(self, state):\n    self.model = {}\n    $body"
            )
        },
    ),
    Mistake(
        "Does not plan after the last step of an episode.",
        "In a maze that pays only at the goal, when is there first something to plan with?",
        {"range(self.planning_steps)": "range(0 if next_state is None else self.planning_steps)"},
    ),
    FIRST_BEST,
    Mistake(
        "Counts future value when it plans with a step that ended an episode.",
        "How does your model mark a terminal step, and what does planning do with that mark?",
        {"reward, next_state": "reward, -1 if next_state is None else next_state"},
        {"reward, next_state": "reward, self.pair[0] if next_state is None else next_state"},
    ),
    Mistake(
        "Keeps the first outcome of each pair, and never replaces it.",
        "If the world changes, which outcome should the model hold?",
        {"$actions[self.pair[1]] = $outcome": "$actions.setdefault(self.pair[1], $outcome)"},
    ),
    Mistake(
        "Never takes back the mark that says that a pair ended an episode.",
        "When a pair has a new outcome, which parts of the old one does your model replace?",
        {
            "$actions[self.pair[1]] = $outcome": (
                "ended = $actions.get(self.pair[1], (0, 0))[1] is None\n"
                "$actions[self.pair[1]] = reward, None if ended else next_state"
            )
        },
    ),
    Mistake(
        "Plans with outcomes that newer ones should have replaced.",
        "After one pair has been tried twice, how many steps should the model hold?",
        {
            "self.model.setdefault($state, {})[$action] = $outcome": (
                "self.model[len(self.model)] = {0: (self.pair, *$outcome)}"
            ),
            "self.learn((state, action), *$stored)": "self.learn(*$stored)",
        },
    ),
    Mistake(
        "Forgets a state's other actions when it stores a new one.",
        "After two different actions in one state, how many steps should the model hold?",
        {
            "self.model.setdefault($state, {})[$action] = $outcome": (
                "self.model[$state] = {$action: $outcome}"
            )
        },
    ),
    Mistake(
        "Learns only by planning, and not from the real step.",
        "With no planning steps, which agent should Dyna-Q be?",
        {"self.learn(self.pair, reward, next_state)": ""},
    ),
    Mistake(
        "Plans before it stores the newest step.",
        "On the very first step, what is there to plan with?",
        {
            "$actions[self.pair[1]] = $outcome\nfor _ in $steps: $body": (
                "for _ in $steps if self.model else ():\n    $body\n"
                "$actions[self.pair[1]] = $outcome"
            )
        },
    ),
    Mistake(
        "Draws one stored step, and repeats it for all the planning steps.",
        "Is your draw inside the planning loop?",
        {
            "for _ in $steps:\n    state, action = self.draw()\n    $rest": (
                "state, action = self.draw()\nfor _ in $steps:\n    $rest"
            )
        },
    ),
    Mistake(
        "Plans with the latest real reward, and not with the stored one.",
        "Which reward did the drawn pair earn when it was tried?",
        {"self.learn($pair, *$outcome)": "self.learn($pair, reward, $outcome[1])"},
    ),
    Mistake(
        "Does not plan.",
        "Where does your agent use planning_steps?",
        {"range(self.planning_steps)": "range(0)"},
    ),
    NO_LAST_UPDATE,
    BOOTSTRAPS_AT_THE_END,
    *MAXIMUM,
]

MONTE_CARLO = [
    Mistake(
        "Carries steps over from one episode into the next.",
        "The first episode goes well. What is different when the second one ends?",
        {"self.pairs, self.rewards = [], []": "pass"},
    ),
    Mistake(
        "Gives the rewards of one episode to the pairs of an earlier one.",
        "The agent keeps two lists. What does each hold when the second episode starts?",
        {"self.pairs, self.rewards = [], []": "self.rewards = []"},
    ),
    Mistake(
        "Goes through the episode from the first step to the last.",
        "When a pair comes twice in an episode, which of its two updates should come first?",
        {
            "for pair, paid in $steps:\n    G = $return_\n    $update": (
                "returns = []\nfor pair, paid in $steps:\n    G = $return_\n"
                "    returns.insert(0, (pair, G))\nfor pair, G in returns:\n    $update"
            )
        },
    ),
    Mistake(
        "Updates a pair only for its first visit in an episode.",
        "Which of an episode's steps does the docstring ask you to learn from?",
        {
            "for pair, paid in reversed(list($steps)):\n    G = $return_\n    $update": (
                "for time, (pair, paid) in reversed(list(enumerate($steps))):\n    G = $return_\n"
                "    if self.pairs.index(pair) == time:\n        $update"
            )
        },
    ),
]

SHARED = [NO_DISCOUNT, STATE_ZERO, *STEP_SIZE, *EXPLORATION]
MISTAKES = {
    "SarsaAgent": [*SARSA, *STALE_PAIR, *SHARED],
    "QLearningAgent": [*Q_LEARNING, *STALE_PAIR, *SHARED],
    "NStepSarsaAgent": [*N_STEP, *SHARED],
    "DynaQAgent": [*DYNA, *STALE_PAIR, *SHARED],
    "MonteCarloAgent": MONTE_CARLO,
    "learn_maze": [
        Mistake(
            "Learns from each step only once.",
            "What could your agent still learn from the steps that it has already taken?",
            {
                "changed.append(before)": "pass",
                "arrivals[after]": "[(state, step.action)]",
            },
        ),
    ],
}
