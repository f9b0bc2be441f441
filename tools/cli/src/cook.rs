//! `samehit cook`.

use samehit_cook::{Result, cook};
use serde_json::json;

use crate::{arguments, info, output, progress, workcell};

pub fn run(arguments: &arguments::Cook) -> Result<()> {
    let arguments::Cook { file, output, reading, robot } = arguments;
    let options = robot.options(reading);
    options.check_storable()?;
    let cooked = match workcell::is_cell(file)? {
        true => workcell::load(file, &options)?,
        false => progress::during(format!("cooking {}", file.display()), || cook(file, &options))?,
    };
    output::check(output, &cooked.inputs)?;
    let mut facts = info::describe_cooked(&cooked.bytes)?;
    if !cooked.material_names.is_empty() {
        facts["materials"] = json!(cooked.material_names);
    }
    info::add_cover(&mut facts, &cooked);
    output::deliver(output, &cooked.bytes, &cooked.warnings, &info::table(&facts))
}
