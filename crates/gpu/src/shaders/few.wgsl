// A system at a few points, by parallel summation: a workgroup has one equation at one point.
//
// With xₙ = 1, the equation is the sum of xᵢ·(aᵢⱼ·xⱼ + aᵢⱼ₊₁·xⱼ₊₁ + …) over strips of its upper triangle.

{% include "words" %}

// Offsets are in words of `rows`.
struct Arguments { variables: u32, points: u32, values: u32 }
var<immediate> arguments: Arguments;

@group(0) @binding(0) var<storage, read_write> rows: array<u32>;
// The i and j with which each strip starts.
@group(0) @binding(1) var<storage> strips: array<vec2u>;
// By equation, then by place in the strip, then by strip. Places past the end of a row have zeros.
@group(0) @binding(2) var<storage> coefficients: array<u32>;

var<workgroup> sums: array<u32, {{ SUMMERS }}>;

fn variable(point: u32, i: u32) -> u32 {
    let n = arguments.variables;
    if i >= n { return 1u; }
    return rows[arguments.points + point * n + i];
}

@compute @workgroup_size({{ SUMMERS }})
fn evaluate(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let equation = group.x;
    let point = group.y;
    let count = arrayLength(&strips);
    var total = Sum();
    for (var strip = thread; strip < count; strip += {{ SUMMERS }}u) {
        let start = strips[strip];
        let first = equation * {{ STRIP }}u * count + strip;
        var sum = Sum();
        {% for k in range(STRIP) %}
        sum = add_product(sum, coefficients[first + {{ k }}u * count], variable(point, start.y + {{ k }}u));
        {% endfor %}
        total = add_product(total, reduce(sum), variable(point, start.x));
    }
    sums[thread] = reduce(total);

    // A later workgroup may be given this memory as it is, so each sum is cleared when it is used.
    for (var half = {{ SUMMERS // 2 }}u; half > 0u; half /= 2u) {
        workgroupBarrier();
        if thread < half {
            sums[thread] ^= sums[thread + half];
            sums[thread + half] = 0u;
        }
    }
    if thread == 0u {
        rows[arguments.values + point * groups.x + equation] = sums[0];
        sums[0] = 0u;
    }
}
