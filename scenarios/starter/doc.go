// Package starter drafts a scenario round a user's city and flight. Start with [Draft].
//
// It takes 300 samples of the flight, and has [siting] place the station on a pole or a roof, and then the
// surface there or in the air, 25 m or more from the samples. Power then rises from 20 to 30 dBm, the arrays
// to 64 × 64 and 256 × 256, and power to 40 dBm, until nearly all samples have an SNR of 10 dB.
// No run is flown, so a draft is quick, and the same for every policy.
//
// Without a flight, four drones wander in a box of 160 × 160 × 25 m among the roofs of the most built-up area, and the
// station stands in the street. Up to three areas and three heights are tried, until the surface serves 15% of the box.
//
// These cases get a warning, on standard error and in the file:
//
//   - The flight is over 2 km from the city, or has no latitudes and misses the city or runs into
//     it. It gets a start near the city's centre.
//   - The flight has no heights above the ground, or never leaves it. It gets a height of 30 m, or
//     10 m over the tallest roof if that is more.
//   - The flight is outside the city, over 1% of it is in buildings, or over 5% is out of sight or
//     reach. It is left as it is.
//   - There is a city, but it shadows under 1% of the flight.
//
// Paths are relative to the file that is written, or as they were given if it goes to standard
// output.
package starter
