//! Builds the calls into Debian's M4RIE, FLINT and gf-complete, whose interfaces are partly macros.

fn main() {
    println!("cargo::rerun-if-changed=src/toolbox/peers.c");
    cc::Build::new().file("src/toolbox/peers.c").warnings(false).compile("peers");
    for library in ["m4rie", "m4ri", "flint", "gmp", "gf_complete"] {
        println!("cargo::rustc-link-lib={library}");
    }
}
