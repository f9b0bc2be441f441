//! The conformance suite on this machine. It is tested from here so that `cargo test --workspace`
//! turns its feature on.

use samehit::conformance::SECTIONS;

#[test]
fn every_section_gives_its_pinned_digest() {
    let reports = SECTIONS.iter().map(|section| (section, section.run()));
    let failed: Vec<_> = reports.filter(|(_, report)| !report.passed).collect();
    assert!(
        failed.is_empty(),
        "if answers were meant to change, run `cargo xtask pin`: {failed:#?}"
    );
}
