//! `samehit srdf`.

use samehit_cook::{PairKind, Result, SrdfOptions, ignore_list};
use serde_json::{Value, json};

use crate::{arguments, info, output, progress};

const KINDS: [(&str, PairKind); 8] = [
    ("given", PairKind::Given),
    ("rigid", PairKind::Rigid),
    ("adjacent", PairKind::Adjacent),
    ("always_collide", PairKind::Always),
    ("mostly_collide", PairKind::Mostly),
    ("never_meet", PairKind::Never),
    ("checked", PairKind::Checked),
    ("checked,_undecided", PairKind::Undecided),
];

pub fn run(arguments: &arguments::Srdf) -> Result<()> {
    let arguments::Srdf { file, output, margin, budget, mostly, reading, robot } = arguments;
    let mut effort = SrdfOptions::default();
    (effort.margin, effort.budget) =
        (margin.unwrap_or(effort.margin), budget.unwrap_or(effort.budget));
    effort.mostly = *mostly;
    let named: Vec<_> = robot.srdf.iter().chain([file]).cloned().collect();
    output::check(output, &named)?;
    let list = progress::during(format!("trying the pairs of {}", file.display()), || {
        ignore_list(file, &robot.options(reading), &effort)
    })?;
    output::check(output, &list.inputs)?;
    let count = |kind| list.pairs.iter().filter(|pair| pair.1 == kind).count();
    let facts: Value = KINDS.into_iter().map(|(name, kind)| (name, json!(count(kind)))).collect();
    output::deliver(output, list.text.as_bytes(), &list.warnings, &info::table(&facts))
}
