//! Reading one file of geometry, and showing its warnings.

use std::path::Path;

use samehit::robot::Robot;
use samehit::{Mesh, Vec3, Voxels};
use samehit_cook::{Cooked, Error, Model, Options, Result, UpAxis, cook, is_cooked, read_file};

use crate::{lines, progress};

/// The cooked bytes of a file: its own if it is cooked, and otherwise made now.
pub fn cooked(path: &Path, options: &Options) -> Result<Cooked> {
    let bytes = read_file(path)?;
    if !is_cooked(&bytes) {
        drop(bytes);
        let cooked =
            progress::during(format!("reading {}", path.display()), || cook(path, options))?;
        lines::warn(&cooked.warnings);
        return Ok(cooked);
    }
    let is_reshaped = options.scale.to_whole() != Some(1)
        || options.up != UpAxis::Y
        || options.weld.is_some()
        || options.srdf.is_some();
    if is_reshaped {
        let cause = "a cooked file takes no scale, --up, --weld or --srdf; cook its source again";
        return Err(Error::new(cause).in_file(path));
    }
    if options.parts.is_some() || options.max_bytes.is_some() || options.moving_base.is_some() {
        let cause = "a cooked file takes no --parts, --max-bytes or --base; cook its source again";
        return Err(Error::new(cause).in_file(path));
    }
    if let Some(cell) = options.cell {
        let is_as_asked = |voxels: Voxels| {
            voxels.cell() == cell && options.cell_bounds.is_none_or(|it| it == voxels.cell_bounds())
        };
        if !Voxels::from_bytes(&bytes).is_ok_and(is_as_asked) {
            let cause = "a cooked file takes no other cell or bounds; cook its source again";
            return Err(Error::new(cause).in_file(path));
        }
    }
    let mut cooked = Cooked::default();
    cooked.inputs.push(path.to_owned());
    cooked.bytes = match Mesh::from_bytes(&bytes) {
        Ok(mesh) if options.hull => {
            let points: Vec<Vec3> = mesh.triangles().flat_map(|facet| facet.corners).collect();
            options.hull_builder(&points).build()?
        }
        Ok(mesh) if ![mesh.tree(), Options::default().tree].contains(&options.tree) => {
            let (file, tree) = (path.display(), mesh.tree().name());
            lines::warn(&[format!("{file}: a cooked mesh keeps its own tree, {tree}")]);
            bytes
        }
        _ => bytes,
    };
    Ok(cooked)
}

/// The checked bytes of a URDF or a cooked robot.
pub fn robot(path: &Path, options: &Options) -> Result<Cooked> {
    let cooked = cooked(path, options)?;
    match Robot::from_bytes(&cooked.bytes) {
        Ok(_) => Ok(cooked),
        Err(error) => Err(Error::new(error).about("not a robot").in_file(path)),
    }
}

/// A file's geometry, welded but not cooked. With a radius it is a cloud.
pub fn model(path: &Path, options: &Options) -> Result<Model> {
    if is_cooked(&read_file(path)?) {
        return Err(Error::new("a cooked file is no point cloud; give its source").in_file(path));
    }
    let transform = options.transform();
    let mut model =
        progress::during(format!("reading {}", path.display()), || match options.radius {
            Some(_) => samehit_cook::read_cloud(path, &transform),
            None => samehit_cook::read_model(path, &transform),
        })?;
    let placed = |warning| format!("{}: {warning}", path.display());
    lines::warn(&model.warnings.iter().map(placed).collect::<Vec<_>>());
    if let Some(distance) = options.weld {
        model.weld(distance);
    }
    Ok(model)
}
