//! A file that puts several robots in one cell.

use std::path::Path;

use samehit::robot::{CellBuilder, Robot};
use samehit_cook::{Cooked, Error, Number, Options, Result, decode_text, extension, read_file};

use crate::json::Json;
use crate::load;
use crate::shapes::pose;

/// Whether a file is JSON with `robots`, which a scene does not have.
pub fn is_cell(path: &Path) -> Result<bool> {
    if extension(path) != "json" {
        return Ok(false);
    }
    let (text, scale) = (decode_text(&read_file(path)?).unwrap_or_default(), Number::from(1));
    let entries = Json::parse(&text, 1, &scale).and_then(Json::entries);
    Ok(entries.is_ok_and(|entries| entries.iter().any(|(key, _)| key == "robots")))
}

/// The cell as one cooked robot. Its warnings have been shown.
pub fn load(path: &Path, options: &Options) -> Result<Cooked> {
    read(path, options).map_err(|error| error.in_file(path))
}

fn read(path: &Path, options: &Options) -> Result<Cooked> {
    if options.srdf.is_some() || options.max_bytes.is_some() {
        return Err(Error::new(
            "a cell takes no --srdf or --max-bytes; give a robot its \"srdf\", or cook it first",
        ));
    }
    let (text, mut cell) = (decode_text(&read_file(path)?)?, Cooked::default());
    let beside = |name: Json| Result::Ok(path.with_file_name(name.string()?.replace('\\', "/")));
    let list = Json::parse(&text, 1, &options.scale)?.object(&["robots"])?.need("robots")?;
    let robots = list.list(|robot| {
        let fields = robot.object(&["file srdf prefix position rotation"])?;
        let (file, mut options) = (fields.need("file")?, options.clone());
        options.srdf = fields.get("srdf").map(beside).transpose()?;
        let cooked = file.blame(load::robot(&beside(file)?, &options))?;
        cell.inputs.extend(cooked.inputs);
        Ok((
            fields.optional("prefix", Json::string)?.unwrap_or_default(),
            cooked.bytes,
            pose(&fields)?,
        ))
    })?;
    let robots = robots
        .iter()
        .map(|(prefix, bytes, pose)| Ok((prefix.as_str(), Robot::from_bytes(bytes)?, *pose)));
    cell.bytes = CellBuilder::new(&robots.collect::<Result<Vec<_>>>()?).build().map_err(
        |error| match error {
            samehit::Error::Robot(samehit::RobotError::Name(_)) => {
                list.error(format_args!("{error}; give each robot its own \"prefix\""))
            }
            _ => list.error(error),
        },
    )?;
    cell.inputs.push(path.to_owned());
    Ok(cell)
}
