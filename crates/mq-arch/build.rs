//! Names two conditions: that for the NEON back end, which is too long to repeat, and the optimisation level.

fn main() {
    let is = |name: &str, value: &str| {
        std::env::var(name).is_ok_and(|list| list.split(',').any(|item| item == value))
    };
    if is("CARGO_CFG_TARGET_ARCH", "aarch64")
        && is("CARGO_CFG_TARGET_FEATURE", "neon")
        && is("CARGO_CFG_TARGET_ENDIAN", "little")
    {
        println!("cargo::rustc-cfg=has_neon");
    }
    if is("OPT_LEVEL", "0") {
        println!("cargo::rustc-cfg=unoptimized");
    }
    println!("cargo::rustc-check-cfg=cfg(has_neon, mq_taint, unoptimized)");
    println!("cargo::rerun-if-changed=build.rs");
}
