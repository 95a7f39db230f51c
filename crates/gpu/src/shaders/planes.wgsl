// GF(2³²), bitsliced: word b holds bit b of each of 32 elements.

alias Planes = array<u32, 32>;

// Turns 32 elements into their planes, or back, by swapping ever smaller blocks of bits.
fn transposed(words: Planes) -> Planes {
    var w = words;
    var difference: u32;
    {% for side, low in [(16, 0xffff), (8, 0x00ff00ff), (4, 0x0f0f0f0f), (2, 0x33333333), (1, 0x55555555)] %}
    {% for k in range(32) if (k // side) is even %}
    difference = ((w[{{ k }}] >> {{ side }}u) ^ w[{{ k + side }}]) & {{ low }}u;
    w[{{ k }}] ^= difference << {{ side }}u;
    w[{{ k + side }}] ^= difference;
    {% endfor %}
    {% endfor %}
    return w;
}

// The schoolbook product, in which each term is one instruction with three inputs.
fn product(a: Planes, b: Planes) -> Planes {
    var w: array<u32, 63>;
    {% for i in range(32) %}{% for j in range(32) %}
    w[{{ i + j }}] ^= a[{{ i }}] & b[{{ j }}];
    {% endfor %}{% endfor %}
    {% for excess in range(31) | reverse %}{% for exponent in [22, 2, 1, 0] %}
    w[{{ excess + exponent }}] ^= w[{{ excess + 32 }}];
    {% endfor %}{% endfor %}
    return Planes({% for b in range(32) %} w[{{ b }}], {% endfor %});
}
