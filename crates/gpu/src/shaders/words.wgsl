// GF(2³²) with one element a word, from integer products.
//
// Keep every third bit of two 16-bit polynomials. At most six terms of their integer product meet in one
// place, so its carries stay in the two bits between, and the bits that are kept are those of the carry-less
// product. That makes nine integer products for two halves, and Karatsuba's method needs three of those.

const THIRDS = vec3(0x49249249u, 0x92492492u, 0x24924924u);

// A sum of products that has yet to lose its carries and be reduced.
struct Sum { low: vec3u, middle: vec3u, high: vec3u }

fn half_product(a: u32, b: u32) -> vec3u {
    let x = vec3(a) & THIRDS;
    let y = vec3(b) & THIRDS;
    return (x.x * y) ^ (x.y * y.zxy) ^ (x.z * y.yzx);
}

fn without_carries(thirds: vec3u) -> u32 {
    let kept = thirds & THIRDS;
    return kept.x | kept.y | kept.z;
}

fn add_product(sum: Sum, a: u32, b: u32) -> Sum {
    let low = vec2(a, b) & vec2(0xffffu);
    let high = vec2(a, b) >> vec2(16u);
    return Sum(
        sum.low ^ half_product(low.x, low.y),
        sum.middle ^ half_product(low.x ^ high.x, low.y ^ high.y),
        sum.high ^ half_product(high.x, high.y),
    );
}

// Modulo x³² + x²² + x² + x + 1.
fn reduce(sum: Sum) -> u32 {
    let middle = without_carries(sum.low ^ sum.middle ^ sum.high);
    let low = without_carries(sum.low) ^ (middle << 16u);
    let high = without_carries(sum.high) ^ (middle >> 16u);
    let quotient = high ^ (high >> 10u) ^ (high >> 20u);
    return low ^ quotient ^ (quotient << 1u) ^ (quotient << 2u) ^ (quotient << 22u);
}

fn product(a: u32, b: u32) -> u32 {
    return reduce(add_product(Sum(), a, b));
}
