//! The conformance suite, printed for `cargo xtask platforms` to read.

use samehit::conformance::Section;

use crate::say;

pub fn print(sections: &[Section]) {
    for section in sections {
        let report = section.trace(&mut |digest| say!("case {digest:016x}"));
        let verdict = if report.passed && !samehit::has_faulted() { "passed" } else { "failed" };
        say!("section {} {:016x} {} {verdict}", section.name(), report.digest, report.hits);
    }
}
