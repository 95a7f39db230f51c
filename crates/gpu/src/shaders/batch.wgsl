// What the four steps of a bitsliced batch are told. A word has a bit for each of 32 points.

struct Arguments {
    variables: u32,
    equations: u32,
    // The number of points, and the words that they take in whole tiles.
    count: u32,
    words: u32,
    // Offsets in words of `rows`.
    points: u32,
    values: u32,
    // The monomials, in fours; and how many of those one thread of the product has.
    quads: u32,
    share: u32,
}
var<immediate> batch: Arguments;

// The equations, in whole groups.
fn padded_equations() -> u32 {
    return (batch.equations + {{ GROUP - 1 }}u) / {{ GROUP }}u * {{ GROUP }}u;
}
