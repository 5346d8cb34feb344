"""Thirty digits as paths for the mouse. They were made by a model, apart from the generator's shapes.

A digit fills a box of 100 × 100, with y growing downwards. `|` is a corner, and `/` lifts the pen.
"""

import numpy as np

PATHS = [
    (0, "50,0 24,14 15,52 27,90 52,100 76,84 84,46 73,10 48,2"),
    (0, "58,2 36,10 27,48 33,88 50,100 67,86 73,45 66,12 44,8"),
    (0, "44,4 16,24 12,62 34,96 66,94 88,60 84,22 60,2 52,3"),
    (1, "50,0 51,50 49,100"),
    (1, "28,28 44,14 56,0 | 55,50 56,100"),
    (1, "32,18 52,0 | 52,100 / 28,100 76,99"),
    (2, "20,22 34,3 60,2 76,22 64,52 20,100 | 52,98 84,99"),
    (2, "22,16 48,0 72,14 68,48 42,88 20,96 18,80 38,76 62,92 84,98"),
    (2, "18,10 46,0 70,8 66,36 36,68 16,96 | 50,100 88,92"),
    (3, "22,12 48,0 72,12 68,36 42,48 | 70,54 79,78 56,99 20,90"),
    (3, "22,2 76,0 | 42,40 | 70,46 78,74 54,99 20,92"),
    (3, "28,6 56,0 70,18 56,40 36,46 | 62,48 76,68 62,92 26,100"),
    (4, "62,0 14,66 | 88,66 / 63,0 63,100"),
    (4, "26,0 22,28 18,54 | 82,52 / 68,4 67,52 66,100"),
    (4, "40,0 28,34 14,62 | 50,63 86,60 / 62,30 60,100"),
    (5, "76,0 30,2 | 25,44 | 52,36 76,54 74,86 46,100 20,88"),
    (5, "32,2 26,46 | 56,42 74,64 58,94 22,96 / 32,2 82,0"),
    (5, "78,4 50,2 30,4 | 28,24 30,40 58,46 74,70 56,97 24,94"),
    (6, "68,2 42,14 24,50 28,88 52,100 75,82 68,56 44,54 25,72"),
    (6, "58,0 36,32 26,70 40,98 66,94 74,70 54,58 30,70"),
    (6, "74,12 56,0 32,16 21,56 32,94 62,98 79,74 62,48 24,58"),
    (7, "16,2 82,0 | 58,48 40,100"),
    (7, "20,0 78,2 | 44,100 / 36,52 84,50"),
    (7, "20,20 21,2 | 78,0 | 64,40 56,100"),
    (8, "72,14 50,0 27,14 36,38 66,58 76,84 50,100 24,84 36,58 64,36 72,14"),
    (8, "50,0 30,10 30,34 50,45 70,34 70,10 50,0 / 50,45 25,58 24,88 50,100 76,88 75,58 50,45"),
    (8, "66,6 42,0 26,20 48,46 68,74 54,99 32,90 38,62 62,34 78,10"),
    (9, "74,14 52,0 26,14 28,42 54,46 74,16 | 72,58 70,100"),
    (9, "75,22 56,1 28,10 24,38 48,52 76,28 | 76,66 58,96 26,92"),
    (9, "72,6 44,0 24,22 36,42 60,34 74,8 | 60,56 48,100"),
]
_PLACINGS = [(0.25, 0.0), (0.85, 0.0), (0.6, 0.3), (0.42, 0.0), (0.6, -0.2)]
"""Sizes and slants: small, large, leaning forwards, off centre, and leaning back."""


def _curve(points):
    """Go smoothly through the points, on a Catmull–Rom spline."""
    p, t = np.pad(points, ((1, 1), (0, 0)), "edge"), np.linspace(0, 1, 4, endpoint=False)[:, None, None]
    a, b, c, d = p[:-3], p[1:-2], p[2:-1], p[3:]
    curve = b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2
    return np.vstack([curve.swapaxes(0, 1).reshape(-1, 2), points[-1:]])


def _stroke(text):
    points = np.empty((0, 2))
    for piece in text.split("|"):
        stops = np.array([point.split(",") for point in piece.split()], float)
        points = np.vstack([points, _curve(np.vstack([points[-1:], stops]))])
    return points / 100 - 0.5


def mouse_digits(seed=0):
    """Yield each digit with its strokes, as shares of the pad's side. The hand shakes a little."""
    rng = np.random.default_rng(seed)
    for number, (digit, path) in enumerate(PATHS):
        size, slant = _PLACINGS[(number + seed) % len(_PLACINGS)]
        centre = 0.5 + rng.choice([-1, 1], 2) * max(0.47 - size * (0.5 + abs(slant)), 0)
        strokes = [_stroke(text) @ [[1, 0], [-slant, 1]] * size + centre for text in path.split("/")]
        yield digit, [stroke + rng.normal(0, 0.003, stroke.shape) for stroke in strokes]
