//! The one place that chooses the variant of the library for small processors. No answer depends on it.

use std::env;

fn main() {
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    let is_asked_for = env::var_os("CARGO_FEATURE_SMALL").is_some();
    let switches = [
        // Stack and flash count for more than speed.
        ("small", is_asked_for || target("OS") == "none"),
        // A product of two 64-bit numbers takes several instructions.
        ("narrow_words", is_asked_for || target("POINTER_WIDTH") != "64"),
    ];
    for (name, is_on) in switches {
        println!("cargo::rustc-check-cfg=cfg({name})");
        if is_on {
            println!("cargo::rustc-cfg={name}");
        }
    }
    println!("cargo::rerun-if-changed=build.rs");
}
