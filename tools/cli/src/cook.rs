//! `samehit cook`.

use samehit_cook::{Error, Result, cook, write_file};
use serde_json::json;

use crate::{arguments, info, lines, progress};

pub fn run(arguments: &arguments::Cook) -> Result<()> {
    let arguments::Cook { file, output, reading, robot } = arguments;
    let options = robot.options(reading);
    options.check_storable()?;
    let cooked = progress::during(format!("cooking {}", file.display()), || cook(file, &options))?;
    let target = output.canonicalize().ok();
    if target.is_some() && cooked.inputs.iter().any(|input| input.canonicalize().ok() == target) {
        return Err(Error::new("the output would replace an input; choose another").in_file(output));
    }
    let mut facts = info::describe_cooked(&cooked.bytes)?;
    if !cooked.material_names.is_empty() {
        facts["materials"] = json!(cooked.material_names);
    }
    write_file(output, &cooked.bytes)?;
    lines::warn(&cooked.warnings);
    lines::print(format_args!("wrote {}\n{}", output.display(), info::table(&facts)))
}
