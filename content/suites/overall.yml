title: Overall
description: The two boards of scored answers in one ranking. The first has more kinds of tasks, and counts twice as much.
boards: {example: 2, maths-and-tools: 1}
