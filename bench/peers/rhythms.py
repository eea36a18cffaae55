"""The test for rhythms with NumPy and SciPy.

It takes the same steps as package rhythm, but leaves out gaps, humps, aliases, side peaks, exact
repeats and the search for a fundamental, none of which the benchmark's records need.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from run import Answer, Work
from scipy import fft, sparse, special

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

LEVEL = 0.02
HARMONICS = 12
CALENDAR = (1 / 24, 1 / 168, 1 / 730.485, 1 / 8765.82)
FIRST = np.array([1])


def detrend(x: Floats) -> Floats:
    time = np.arange(x.shape[1]) - (x.shape[1] - 1) / 2
    left: Floats = x - x.mean(axis=1, keepdims=True)
    left -= np.outer(left @ time / (time @ time), time)
    return left


def waves(length: int, f: float, numbers: Ints) -> Floats:
    turn = np.exp(2j * np.pi * f * np.arange(length))
    powers = np.empty((numbers[-1], length), complex)
    powers[0] = turn
    for h in range(1, len(powers)):
        np.multiply(powers[h - 1], turn, out=powers[h])
    return detrend(np.concatenate([powers.real[numbers - 1], powers.imag[numbers - 1]]))


def regress(x: Floats, f: float, numbers: Ints) -> tuple[Floats, Floats, float]:
    """Returns the waves, their coefficients and the explained sum of squares."""
    design = waves(x.shape[1], f, numbers)
    products = design @ x.T
    coefficients = np.linalg.solve(design @ design.T + 1e-9 * x.shape[1] * np.eye(len(design)), products)
    return design, coefficients, float(np.vdot(coefficients, products))


def harmonics(f: float) -> Ints:
    return np.arange(1, min(HARMONICS, int(0.5001 / f)) + 1)


def frame(x: Floats, f: float) -> tuple[Floats, int]:
    """Merges steps down to 48 a cycle, and whitens."""
    merged = max(1, int(1 / (f * 4 * HARMONICS)))
    if merged > 1:
        x = detrend(x[:, : x.shape[1] // merged * merged].reshape(len(x), -1, merged).sum(axis=2))
    design, coefficients, _ = regress(x, f * merged, harmonics(f * merged))
    left = x - coefficients.T @ design
    phi = max(0.0, np.einsum("it,it", left[:, 1:], left[:, :-1]) / np.vdot(left, left))
    return detrend(x[:, 1:] - phi * x[:, :-1]), merged


def test(x: Floats, f: float, count: int) -> Floats:
    """Returns the p-values of the first harmonics."""
    length, numbers = x.shape[1], harmonics(f)
    design, coefficients, _ = regress(x, f, numbers)
    size = fft.next_fast_len(length, real=True)
    noise = fft.rfft(x - coefficients.T @ design, size, workers=-1) / np.sqrt(length)
    chances = []
    for h in numbers[:count]:
        centre, reach = h * f * size, 32 * size / length
        grid = np.arange(int(max(centre / 4, centre - reach)) + 1, int(min(4 * centre, centre + reach, size // 2)) + 1)
        exposure = 1 - (np.sinc((grid / size - f * numbers[:, None]) * length) ** 2).sum(axis=0)
        grid, exposure = grid[exposure > 0.05], exposure[exposure > 0.05]
        band = noise[:, grid]
        power, position, total = (np.abs(band) ** 2).sum(axis=0), np.log(grid / centre), exposure.sum()
        mean = exposure @ position / total
        position -= mean
        variance, density, slope = exposure @ position**2 / total, power.sum() / total, 0.0
        for _ in range(60):
            ratio = np.minimum(power / (density * np.exp(slope * position)), 6)
            change, factor = ratio @ position / ratio.sum() / variance / 2, ratio.sum() / total
            slope, density = slope + change, density * factor
            if abs(change) + abs(factor - 1) < 1e-3:
                break
        spread = np.linalg.eigvalsh((band @ band.conj().T).real)
        dimensions, samples = spread.sum() / spread[-1], total / (1 + mean**2 / variance) * length / size
        own = (coefficients[[h - 1, h - 1 + len(numbers)]] ** 2).sum() * length / 4
        own /= density * np.exp(-slope * mean)
        chances.append(special.betainc(samples * dimensions, dimensions, samples / (samples + own)))
    return np.array(chances)


def maximise(x: Floats, f: float, numbers: Ints) -> float:
    step = 1 / (4 * x.shape[1] * numbers[-1])
    for _ in range(2):
        left, middle, right = (regress(x, f + side * step, numbers)[2] for side in (-1, 0, 1))
        f += step * float(np.clip((right - left) / (2 * (2 * middle - left - right)), -1, 1))
        step /= 16
    return f


@dataclass
class Line:
    frequency: float
    margin: float
    numbers: Ints


def estimate(x: Floats, merged: int, f: float, faster: list[Line]) -> Line:
    f = maximise(x, f * merged, FIRST)
    numbers = harmonics(f)
    keep = test(x, f, HARMONICS) <= 0.02 / numbers**2
    for line in faster:
        keep &= 2 * numbers <= line.frequency * merged / f
    numbers = numbers[keep | (numbers == 1)]
    f = maximise(x, f, numbers)

    design, coefficients, _ = regress(x, f, numbers)
    speeds = 2 * np.pi * f * np.tile(numbers, 2)[:, None]
    cosines, sines = np.split(coefficients, 2)
    score = np.einsum("kt,kt->t", design, (speeds * np.vstack([sines, -cosines])) @ (x - coefficients.T @ design))
    weight = np.einsum("kt,kt->t", design, (speeds**2 * coefficients) @ x)
    starts = np.arange(0, len(score), np.ceil(len(score) * f / 24) / f).astype(int)
    score, weight = np.add.reduceat(score, starts), np.add.reduceat(weight, starts)
    terms = np.array([weight, weight * starts, weight * starts**2, score, score * starts])
    w, first, second, s, moment = terms.sum(axis=1, keepdims=True) - terms
    slopes = (moment - s * first / w) / (second - first**2 / w)
    margin = special.stdtrit(len(starts) - 2, 0.975) * f * np.sqrt((len(starts) - 1) * slopes.var())
    return Line(f / merged, margin / merged, numbers)


def candidates(x: Floats) -> Floats:
    length = x.shape[1]
    size = fft.next_fast_len((4 if len(x) == 1 else 2) * length, real=True)
    spectrum = fft.rfft(x, size, workers=-1)
    power = (spectrum.real**2 + spectrum.imag**2).sum(axis=0)
    edges = [size // length]
    while edges[-1] < len(power):
        edges.append(edges[-1] + max(6 * size // length, edges[-1] // 4))
    bands = np.column_stack([edges[:-1], edges[1:]])
    medians = [np.median(power[lo : hi : 1 + (hi - lo) // 128]) for lo, hi in bands]
    root = np.cbrt(power / np.interp(np.arange(len(power)), bands.mean(axis=1), medians)) - 1
    spread = min(0.37, float(np.median(np.abs(root[:: 1 + len(root) // 2000]))) / 0.674)
    peaks = 1 + np.flatnonzero((power[1:-1] > power[:-2]) & (power[1:-1] >= power[2:]))
    cycles = peaks / size * length
    keep = special.ndtr(-root[peaks] / spread) * cycles * np.log(length / 4) <= 1
    keep |= (np.abs(cycles[:, None] - length * np.array(CALENDAR)) < 0.5).any(axis=1)
    keep[cycles < 8] = [power[k] >= 2 * np.quantile(power[k // 2 : 2 * k + 1], 0.25) for k in peaks[cycles < 8]]
    peaks = peaks[keep & (cycles >= 2)]
    frequencies: Floats = peaks[np.argsort(-power[peaks])] / size
    return frequencies


def without(x: Floats, lines: list[Line]) -> Floats:
    for line in lines:
        design, coefficients, _ = regress(x, line.frequency, line.numbers)
        x = x - coefficients.T @ design
    return x


def search(signals: list[Floats]) -> list[Line]:
    length = signals[0].shape[1]
    lines: list[Line] = []
    for x in signals:
        rest, removed, failures = x, 0, 0
        for f in candidates(x):
            known = [c for c in CALENDAR if abs(c - f) < 0.5 / length]
            offsets = [(round(f / line.frequency), line) for line in lines]
            folded = [h for h, line in offsets if abs(f - h * line.frequency) < max(1, h / 2) / length and h > 0]
            if 1 in folded or (not known and (folded or failures >= 12)):
                continue
            rest, removed = without(rest, lines[removed:]), len(lines)
            white, merged = frame(rest, f)
            trials = len(CALENDAR) if known else 4 * f * length * np.log(length / 4)
            if 4 * trials * test(white, (known[0] if known else f) * merged, 1)[0] > LEVEL:
                failures += 1
            else:
                lines.append(estimate(white, merged, f, [line for line in lines if line.frequency > f]))
    for i, line in enumerate(lines):
        white, merged = frame(without(signals[1], lines[:i] + lines[i + 1 :]), line.frequency)
        if test(white, line.frequency * merged, 1)[0] <= 0.001:
            other = estimate(white, merged, line.frequency, [o for o in lines if o.frequency > line.frequency])
            lines[i] = min(line, other, key=lambda e: e.margin)
    return lines


def fit(folder: Path) -> Work:
    rows = pd.read_csv(folder / "network.csv", comment="#")
    link = rows.groupby(["source", "target"]).ngroup().to_numpy()
    snapshots = sparse.csr_array((rows["weight"].to_numpy(float), (rows["time"].to_numpy(int), link)))

    def work() -> Answer:
        length, links = snapshots.shape
        series = min(32, 1 << ((1 << 19) // length).bit_length() - 1)
        slot = np.random.default_rng(0).integers(2 * series, size=links)
        roots = (np.sqrt(snapshots.data), slot[snapshots.indices], snapshots.indptr)
        sums = sparse.csr_array(roots, shape=(length, 2 * series)).toarray().T
        total, sketch = sums.sum(axis=0), np.ascontiguousarray(sums[:series] - sums[series:])
        sketch -= np.outer(sketch.sum(axis=1) / total.sum(), total)
        lines = search([detrend(np.sqrt(total)[None]), detrend(sketch)])
        return {"frequencies": [line.frequency for line in lines]}

    return work
