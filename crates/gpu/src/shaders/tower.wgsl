// Vectors over GF(256): byte i of a word is the coefficient of Yⁱ.
// X⁸ = X⁴ + X³ + X² + 1, and Y⁴ = Y² + (X + 1)·Y + X³ + 1.

{% include "elementwise" %}

fn times_x(a: u32) -> u32 {
    return ((a & 0x7f7f7f7fu) << 1u) ^ (((a >> 7u) & 0x01010101u) * 0x1du);
}

fn times_y(a: u32) -> u32 {
    let top = a >> 24u;
    let doubled = times_x(top);
    return (a << 8u) ^ (top << 16u) ^ ((doubled ^ top) << 8u) ^ times_x(times_x(doubled)) ^ top;
}

{% if USES_TABLE %}
// All products of two bytes. The operands choose what is read, so this is not for secrets.
@group(0) @binding(3) var<storage> table: array<u32>;

fn product(a: u32, b: u32) -> u32 {
    var sum = 0u;
    {% for i in range(4) | reverse %}
    sum = times_y(sum);
    {% for j in range(4) %}
    sum ^= table[(extractBits(a, {{ 8 * i }}u, 8u) << 8u) | extractBits(b, {{ 8 * j }}u, 8u)] << {{ 8 * j }}u;
    {% endfor %}
    {% endfor %}
    return sum;
}
{% else %}
// Horner's rule in X, on the four bytes at once.
fn product(a: u32, b: u32) -> u32 {
    let multiples = vec4(a, times_y(a), times_y(times_y(a)), times_y(times_y(times_y(a))));
    var terms: vec4u;
    var sum = 0u;
    {% for bit in range(8) | reverse %}
    terms = multiples * ((vec4(b) >> (vec4(0u, 8u, 16u, 24u) + {{ bit }}u)) & vec4(1u));
    sum = times_x(sum) ^ terms.x ^ terms.y ^ terms.z ^ terms.w;
    {% endfor %}
    return sum;
}
{% endif %}

// The changes of basis, in place.
{% for name, images in [("encode", TO_TOWER), ("decode", FROM_TOWER)] %}
@compute @workgroup_size({{ THREADS }})
fn {{ name }}(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&products) { return; }
    let words = products[id.x];
    var sum = vec4(0u);
    {% for image in images %}
    sum ^= ((words >> vec4({{ loop.index0 }}u)) & vec4(1u)) * {{ image }}u;
    {% endfor %}
    products[id.x] = sum;
}
{% endfor %}
