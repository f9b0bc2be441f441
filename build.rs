//! The one place that chooses the variant of the library for small processors. No answer depends on it.

use std::env;

fn main() {
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    let is_asked_for = env::var_os("CARGO_FEATURE_SMALL").is_some();
    let is_small = is_asked_for || target("OS") == "none";
    let is_for_speed = env::var("OPT_LEVEL").is_ok_and(|level| level == "2" || level == "3");
    let switches = [
        // No walk keeps a large stack, and none runs inside another.
        ("small", is_small),
        // Beyond that, stack and flash count for more than speed.
        ("compact", is_asked_for || is_small && !is_for_speed),
        // The processor has no instruction to divide.
        ("no_division", env::var("TARGET").is_ok_and(|triple| triple.starts_with("thumbv6m"))),
        // A product of two 64-bit numbers takes several instructions.
        ("narrow_words", is_asked_for || target("POINTER_WIDTH") != "64"),
    ];
    for (name, is_on) in switches {
        println!("cargo::rustc-check-cfg=cfg({name})");
        if is_on {
            println!("cargo::rustc-cfg={name}");
        }
    }
    // It must name a file that the fuzzers' second build of the library has too, or that is always stale.
    println!("cargo::rerun-if-changed=Cargo.toml");
}
