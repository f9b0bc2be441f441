//! The whole conformance suite.

#![cfg_attr(any(target_os = "none", target_family = "wasm"), no_std, no_main)]

runner::program!(runner::suite::print(samehit::conformance::SECTIONS));
