// The products of two vectors, for a form with one element a word that defines `product`.

@group(0) @binding(0) var<storage, read_write> products: array<vec4u>;
@group(0) @binding(1) var<storage> left: array<vec4u>;
@group(0) @binding(2) var<storage> right: array<vec4u>;

@compute @workgroup_size({{ THREADS }})
fn multiply(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&products) { return; }
    let a = left[id.x];
    let b = right[id.x];
    products[id.x] = vec4(product(a.x, b.x), product(a.y, b.y), product(a.z, b.z), product(a.w, b.w));
}
