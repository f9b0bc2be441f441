//! `samehit cook`.

use samehit_cook::{Result, cook};
use serde_json::json;

use crate::{arguments, info, lines, output, progress};

pub fn run(arguments: &arguments::Cook) -> Result<()> {
    let arguments::Cook { file, output, reading, robot } = arguments;
    let options = robot.options(reading);
    options.check_storable()?;
    let cooked = progress::during(format!("cooking {}", file.display()), || cook(file, &options))?;
    output::check(output, &cooked.inputs)?;
    let mut facts = info::describe_cooked(&cooked.bytes)?;
    if !cooked.material_names.is_empty() {
        facts["materials"] = json!(cooked.material_names);
    }
    let report = format!("wrote {}\n{}", output.display(), info::table(&facts));
    let is_standard = output::is_standard(output);
    output::write(output, &cooked.bytes)?;
    lines::warn(&cooked.warnings);
    if is_standard {
        lines::note(report);
        return Ok(());
    }
    lines::print(report)
}
