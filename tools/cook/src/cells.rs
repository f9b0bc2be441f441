//! Cooking a file as voxels.

use std::path::Path;

use samehit::{Mesh, Real, VoxelsBuilder};

use crate::cook::{Cooked, Options};
use crate::error::{Result, refuse};
use crate::read::{MAX_TRIANGLES, parse_model};

pub(crate) fn cook_cells(
    bytes: &[u8],
    path: &Path,
    cell: Real,
    options: &Options,
) -> Result<Cooked> {
    if options.hull || options.radius.is_some() {
        refuse!("give only one of --cell, --hull and --radius");
    }
    let build = |mut builder: VoxelsBuilder| {
        if let Some([least, greatest]) = options.cell_bounds {
            builder = builder.bounds(least, greatest);
        }
        if options.solid { builder.solid() } else { builder }.build()
    };
    let mut transform = options.transform();
    #[cfg(feature = "vox")]
    if crate::extension(path) == "vox" {
        let voxels = crate::read::parse_cells(bytes)?;
        let (cells, materials): (Vec<_>, Vec<_>) = voxels.turned(&transform).unzip();
        let bytes = build(VoxelsBuilder::new(cell, &cells).materials(&materials))?;
        return Ok(Cooked { bytes, warnings: voxels.warnings, ..Cooked::default() });
    }
    transform.max_triangles = MAX_TRIANGLES;
    let mut model = parse_model(bytes, path, &transform)?;
    model.drop_stray_vertices();
    if let Some(distance) = options.weld {
        model.weld(distance);
    }
    if options.materials && model.material_names.len() > 256 {
        refuse!("voxels keep at most 256 materials; leave out --materials");
    }
    let bytes = if model.triangles.is_empty() {
        build(VoxelsBuilder::from_points(cell, &model.vertices))?
    } else {
        let mesh = options.build_mesh(&model, options.materials)?;
        build(VoxelsBuilder::from_mesh(cell, Mesh::from_bytes(&mesh)?))?
    };
    Ok(Cooked {
        bytes,
        material_names: if options.materials { model.material_names } else { Vec::new() },
        inputs: model.side_files,
        warnings: model.warnings,
        ..Cooked::default()
    })
}
