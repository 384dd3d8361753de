"""The starter course, with a second assignment on generated data."""

import re

from app.publish.cli import main

GENERATED = """+++
[data]
generator = "make"
+++

```question mean
kind = "number"
practice = true
ask = "What is the mean of `y`?"
key = "mean_of_y"
tolerance = 0.01
```

```question centre
kind = "code"
practice = true
ask = "Take the mean away."
starter = "def centre(x): ..."
solution = "def centre(x): return x - x.mean()"
hints = ["Use `x.mean()`."]
examples = ["centre(np.array([1., 3]))"]
cases = ["centre(data['y'])"]
```

```question trend
points = 1
ask = "Which way does $y$ go?"
key = "trend"
solution = "Secret worked solution."

[[choice]]
text = "Up"
feedback = "Secret feedback."

[[choice]]
text = "Down"
```

```question fixed
kind = "number"
points = 1
ask = "What was the number in the lecture?"
answer = 7391.625

[[mistake]]
value = 6204.375
feedback = "Secret mistake."
```
"""
PUBLIC = """import numpy as np


def make(rng):
    x = rng.uniform(0, 5, 30)
    y = rng.choice([-2, 2]) * np.exp(x / 3) + rng.normal(0, 0.2, 30)
    return {"x": x, "y": y, "floors": rng.integers(1, 4, 30), "side": rng.choice(["east", "west"], 30)}


def mean_of_y(data):
    return data["y"].mean()
"""
PRIVATE = """import core


def trend(data):
    return "Up" if core.fit_line(data["x"], data["y"]).slope > 0 else "Down"
"""
ENTRY = '\n[[assignment]]\nroute = "generated"\ntitle = "Generated"\nfile = "generated.md"\n'


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def write_course(folder):
    """Returns its course file."""
    main(["new", str(folder)])
    for name, text in {
        "generated.md": GENERATED,
        "generated_public.py": PUBLIC,
        "generated.py": PRIVATE,
    }.items():
        (folder / name).write_text(text, "utf-8")
    course = folder / "course.toml"
    edit(course, ', "assessing-performance"', "")
    course.write_text(re.sub(r'id = ".*?"', 'id = "stats-101"', course.read_text("utf-8")) + ENTRY, "utf-8")
    return course
