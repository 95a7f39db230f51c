// Bitsliced vectors. A buffer is 32 equal parts, and a thread has one word of each, so that neighbouring
// threads read neighbouring words.

{% include "planes" %}

@group(0) @binding(0) var<storage, read_write> products: array<u32>;
@group(0) @binding(1) var<storage> left: array<u32>;
@group(0) @binding(2) var<storage> right: array<u32>;

{% macro load(buffer) %}
    Planes({% for b in range(32) %} {{ buffer }}[{{ b }}u * part + id.x], {% endfor %})
{% endmacro %}

{% macro kernel(name, result) %}
@compute @workgroup_size({{ THREADS }})
fn {{ name }}(@builtin(global_invocation_id) id: vec3u) {
    let part = arrayLength(&products) / 32u;
    if id.x >= part { return; }
    let result = {{ result }};
    {% for b in range(32) %}
    products[{{ b }}u * part + id.x] = result[{{ b }}];
    {% endfor %}
}
{% endmacro %}

{{ kernel("multiply", "product(" ~ load("left") ~ "," ~ load("right") ~ ")") }}
{{ kernel("transpose", "transposed(" ~ load("products") ~ ")") }}
