// Copies the states of some streams to rows that lie end to end, and back. Which streams is public.

// Offsets are in words of `order` and of `rows`.
struct Arguments { variables: u32, count: u32, order: u32, rows: u32 }
var<immediate> arguments: Arguments;

@group(0) @binding(0) var<storage, read_write> states: array<u32>;
@group(0) @binding(1) var<storage, read_write> rows: array<u32>;
@group(0) @binding(2) var<storage> order: array<u32>;

fn state_word(word: u32) -> u32 {
    let n = arguments.variables;
    return order[arguments.order + word / n] * n + word % n;
}

@compute @workgroup_size({{ THREADS }})
fn gather(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arguments.count * arguments.variables { return; }
    rows[arguments.rows + id.x] = states[state_word(id.x)];
}

@compute @workgroup_size({{ THREADS }})
fn scatter(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arguments.count * arguments.variables { return; }
    states[state_word(id.x)] = rows[arguments.rows + id.x];
}
