// Step 3: for each linear form, the product over GF(2) of the coefficients with the monomials.
//
// A thread has a group of equations, a tile of points and a share of the monomials. It keeps its sums in
// registers, and each term of 32 points is one instruction: sum ^= monomial & mask.

{% include "batch" %}

@group(0) @binding(0) var<storage> monomials: array<vec4u>;
// By form, then by quad, then by group. Byte k of a word has a bit of monomial k for each equation.
@group(0) @binding(1) var<storage> coefficients: array<u32>;
// By form, then by word, then by equation. It starts as zeros.
@group(0) @binding(2) var<storage, read_write> sums: array<atomic<u32>>;

{% set vectors = TILE // 128 %}

@compute @workgroup_size({{ THREADS }})
fn multiply(@builtin(global_invocation_id) id: vec3u) {
    let form = id.y;
    let groups = padded_equations() / {{ GROUP }}u;
    let tiles = batch.words / {{ TILE // 32 }}u;
    let group = id.x % groups;
    let tile = id.x / groups % tiles;
    let first = id.x / groups / tiles * batch.share;
    if first >= batch.quads { return; }
    let end = form * batch.quads + min(first + batch.share, batch.quads);

    var sum: array<array<vec4u, {{ vectors }}>, {{ GROUP }}>;
    for (var quad = form * batch.quads + first; quad < end; quad++) {
        let bits = i32(coefficients[quad * groups + group]);
        {% for k in range(4) %}{% for v in range(vectors) %}
        let monomial{{ k }}_{{ v }} = monomials[((4u * quad + {{ k }}u) * tiles + tile) * {{ vectors }}u + {{ v }}u];
        {% endfor %}{% endfor %}
        {% for k in range(4) %}{% for e in range(GROUP) %}{% for v in range(vectors) %}
        sum[{{ e }}][{{ v }}] ^= monomial{{ k }}_{{ v }} & vec4(u32((bits << {{ 31 - 8 * k - e }}u) >> 31u));
        {% endfor %}{% endfor %}{% endfor %}
    }

    var place = ((form * tiles + tile) * {{ TILE // 32 }}u * groups + group) * {{ GROUP }}u;
    {% for word in range(TILE // 32) %}
    {% for e in range(GROUP) %}
    atomicXor(&sums[place + {{ e }}u], sum[{{ e }}][{{ word // 4 }}][{{ word % 4 }}]);
    {% endfor %}
    place += groups * {{ GROUP }}u;
    {% endfor %}
}
