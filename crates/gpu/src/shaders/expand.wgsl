// Step 2: a thread finds one monomial at 32 points, and writes each of its linear forms.

{% include "batch" %}
{% include "planes" %}

@group(0) @binding(0) var<storage> variables: array<u32>;
// The i and j of each monomial.
@group(0) @binding(1) var<storage> pairs: array<vec2u>;
// By form, then by monomial, then by word.
@group(0) @binding(2) var<storage, read_write> monomials: array<u32>;

fn variable(i: u32, word: u32) -> Planes {
    let step = (batch.variables + 1u) * batch.words;
    return Planes({% for b in range(32) %} variables[{{ b }}u * step + i * batch.words + word], {% endfor %});
}

@compute @workgroup_size({{ THREADS }})
fn expand(@builtin(global_invocation_id) id: vec3u) {
    let monomial = id.x / batch.words;
    let word = id.x % batch.words;
    if monomial >= arrayLength(&pairs) { return; }
    let x = product(variable(pairs[monomial].x, word), variable(pairs[monomial].y, word));

    let step = 4u * batch.quads * batch.words;
    var place = id.x;
    var nibble: vec4u;
    {% for bits in NODE_BITS | batch(4) %}
    nibble = vec4({% for mask in bits %} {% for b in ones(mask) %} x[{{ b }}] ^ {% endfor %} 0u, {% endfor %});
    {% for mask in KARATSUBA %}
    monomials[place] = {% for b in ones(mask) %} nibble[{{ b }}] ^ {% endfor %} 0u;
    place += step;
    {% endfor %}
    {% endfor %}
}
