// Package rhythm finds the periods with which a temporal network repeats.
//
// The test is the periodogram F-test for a line in a continuous spectrum: the power
// at a frequency is divided by the level of the noise at the frequencies around it.
// Bursts, memory and trends raise that level smoothly, and so make no line.
//
// It is applied to two signals. The activity is the total of all links. The
// links' own series, less the part that follows the activity, show a rhythm that
// only moves links about. Their periodograms are summed.
//
// # Steps
//
//  1. The peaks of each periodogram are candidates, and are taken by descending power.
//  2. A candidate that is a harmonic, an alias or a side peak of a rhythm found
//     before belongs to that rhythm.
//  3. Any other is fitted by least squares, with its harmonics and a trend and
//     without long gaps. The noise level is a power law, fitted locally to the
//     periodogram of the residual by Whittle's likelihood.
//  4. The p-value is corrected for the search over all periods and both signals.
//     If time has a unit, half of the error rate is spent on the day, the week,
//     the month and the year, so these need less evidence than other periods.
//  5. The period and its interval come from the harmonic regression. A period is
//     never rounded to the calendar's.
//
// Weights that are never negative enter by their square root, which keeps one
// heavy link or one burst from deciding the result.
package rhythm
