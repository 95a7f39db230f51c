//! Names the condition for the NEON back end, which is too long to repeat.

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
    println!("cargo::rustc-check-cfg=cfg(has_neon, mq_taint)");
    println!("cargo::rerun-if-changed=build.rs");
}
