// Step 1: a thread bitslices one variable of 32 points. The last variable is always 1.

{% include "batch" %}
{% include "planes" %}

@group(0) @binding(0) var<storage> rows: array<u32>;
// By bit, then by variable, then by word.
@group(0) @binding(1) var<storage, read_write> variables: array<u32>;

fn variable(point: u32, i: u32) -> u32 {
    if i == batch.variables || point >= batch.count { return 1u; }
    return rows[batch.points + point * batch.variables + i];
}

@compute @workgroup_size({{ THREADS }})
fn slice(@builtin(global_invocation_id) id: vec3u) {
    let side = batch.variables + 1u;
    let i = id.x % side;
    let word = id.x / side;
    if word >= batch.words { return; }
    let planes = transposed(Planes({% for k in range(32) %} variable(32u * word + {{ k }}u, i), {% endfor %}));
    {% for b in range(32) %}
    variables[({{ b }}u * side + i) * batch.words + word] = planes[{{ b }}];
    {% endfor %}
}
