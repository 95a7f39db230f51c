// Step 4: a thread weighs the sums of one equation at 32 points, and writes the values. It clears the sums.

{% include "batch" %}
{% include "planes" %}

@group(0) @binding(0) var<storage, read_write> sums: array<u32>;
@group(0) @binding(1) var<storage, read_write> rows: array<u32>;

@compute @workgroup_size({{ THREADS }})
fn combine(@builtin(global_invocation_id) id: vec3u) {
    let equation = id.x % padded_equations();
    let word = id.x / padded_equations();
    if word >= batch.words || equation >= batch.equations { return; }

    let step = batch.words * padded_equations();
    var planes: Planes;
    {% for weight in WEIGHTS %}{% set form = loop.index0 %}
    let sum{{ form }} = sums[{{ form }}u * step + id.x];
    {% for b in ones(weight) %} planes[{{ b }}] ^= sum{{ form }}; {% endfor %}
    {% endfor %}
    for (var form = 0u; form < {{ WEIGHTS | length }}u; form++) {
        sums[form * step + id.x] = 0u;
    }

    let values = transposed(planes);
    {% for k in range(32) %}
    if 32u * word + {{ k }}u < batch.count {
        rows[batch.values + (32u * word + {{ k }}u) * batch.equations + equation] = values[{{ k }}];
    }
    {% endfor %}
}
