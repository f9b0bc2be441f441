//! Measures the worst errors over many cases, and prints them as the manual's tables.
//!
//! `samehit-oracle CASES [QUERY] [TARGET] [OTHER] [FIRST_SEED]`, where `all` stands for any.

use std::process::ExitCode;

use samehit_oracle::{Arithmetic, Case, Checker, Fault, Kind, Measure, Source, Tally};

type Check = fn(&mut Checker, &Case) -> Result<(), Fault>;

const QUERIES: [(&str, Check); 5] = [
    ("ray", Checker::ray),
    ("distance", Checker::proximity),
    ("contacts", Checker::contacts),
    ("sweep", Checker::sweep),
    ("impact", Checker::impact),
];

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let number = |index: usize| arguments.get(index).and_then(|text| text.parse::<u64>().ok());
    let wants = |index: usize, name: &str| {
        arguments.get(index).is_none_or(|list| {
            list == "all" || list.split(',').any(|wanted| wanted.eq_ignore_ascii_case(name))
        })
    };
    let (Some(cases), first) = (number(0), number(4).unwrap_or(0)) else {
        eprintln!(
            "usage: samehit-oracle CASES [QUERY,..|all] [TARGET,..|all] [OTHER,..|all] [FIRST_SEED]"
        );
        return ExitCode::FAILURE;
    };
    let mut faults = 0;
    println!(
        "| query | target | other | hits | marked | worst, E = 4 | worst, E = 16 |\n|---|---|---|---|---|---|---|"
    );
    for (name, check) in QUERIES.into_iter().filter(|(name, _)| wants(1, name)) {
        for target in Kind::ALL.into_iter().filter(|kind| wants(2, &format!("{kind:?}"))) {
            let others = Kind::BOUNDED.into_iter().filter(|kind| wants(3, &format!("{kind:?}")));
            for other in others.take(if name == "ray" { 1 } else { usize::MAX }) {
                let mut checker = Checker::new(Arithmetic::Float);
                for seed in first..first + cases {
                    let case = Case::new(&mut Source::seeded(seed), target, other);
                    if let Err(fault) = check(&mut checker, &case) {
                        eprintln!("{name} {target:?} {other:?} {seed}: {fault:?}\n  {case:?}");
                        faults += 1;
                    }
                }
                let Tally { hits, misses, marked, .. } = checker.tally;
                if let Some(percent) = (100 * hits).checked_div(hits + misses) {
                    let [tight, loose] = [4, 16].map(|bound| worst(&checker.tally, bound));
                    println!(
                        "| {name} | {target:?} | {other:?} | {percent}% | {marked} | {tight} | {loose} |"
                    );
                }
            }
        }
    }
    if faults == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// The largest measure under one bound, and which it is.
fn worst(tally: &Tally, bound: u32) -> String {
    let measures = tally.worst.iter().filter(|((of, _), _)| *of == bound);
    let worst: Option<(&(u32, Measure), &f64)> = measures.max_by(|a, b| a.1.total_cmp(b.1));
    worst.map_or("-".into(), |((_, measure), steps)| format!("{steps:.2} {measure:?}"))
}
