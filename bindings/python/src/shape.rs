//! Shapes.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyTuple;
use samehit::{
    Capsule, CompoundBuilder, Cone, Cuboid, Cylinder, Dir, Geometry, HeightfieldBuilder,
    HullBuilder, MeshBuilder, Placed, Plane, Points, Pose, Real, Shape as Kind, SharedShape,
    Sphere, Triangle, Vec3, VoxelsBuilder,
};
use samehit_cook::Options;

use crate::arrays::{Array, column, rows, shaped};
use crate::error::{Result, refused};
use crate::files;
use crate::numbers::{Arg, Floats};
use crate::pose::ORIGIN;

/// Any shape, in its own frame. It never changes, so colliders and threads may share it.
///
/// Capsules, cylinders and cones lie along Y.
#[pyclass(module = "samehit", frozen, eq, hash, from_py_object)]
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Shape(pub SharedShape);

impl Shape {
    fn of<'a>(shape: impl Into<Kind<'a>>) -> Self {
        Self(SharedShape::copy_of(shape))
    }

    fn built(
        py: Python,
        build: impl Send + FnOnce() -> std::result::Result<Vec<u8>, samehit::Error>,
    ) -> Result<Self> {
        Ok(Self(py.detach(|| SharedShape::from_bytes(build()?))?))
    }

    pub fn body(&self, pose: Arg<Pose>) -> Result<samehit::Body<'_>> {
        Ok(samehit::Body::new(self.0.shape(), pose.0)?)
    }
}

#[pymethods]
impl Shape {
    #[staticmethod]
    fn sphere(radius: Arg<Real>) -> Result<Self> {
        Ok(Self::of(Sphere::new(radius.0)?))
    }

    /// The caps add to the height.
    #[staticmethod]
    fn capsule(half_height: Arg<Real>, radius: Arg<Real>) -> Result<Self> {
        Ok(Self::of(Capsule::new(half_height.0, radius.0)?))
    }

    #[staticmethod]
    #[pyo3(name = "box")]
    fn cuboid(half_extents: Arg<Vec3>) -> Result<Self> {
        Ok(Self::of(Cuboid::new(half_extents.0)?))
    }

    #[staticmethod]
    fn cylinder(half_height: Arg<Real>, radius: Arg<Real>) -> Result<Self> {
        Ok(Self::of(Cylinder::new(half_height.0, radius.0)?))
    }

    /// Its tip is at +Y.
    #[staticmethod]
    fn cone(half_height: Arg<Real>, radius: Arg<Real>) -> Result<Self> {
        Ok(Self::of(Cone::new(half_height.0, radius.0)?))
    }

    #[staticmethod]
    fn triangle(a: Arg<Vec3>, b: Arg<Vec3>, c: Arg<Vec3>) -> Result<Self> {
        Ok(Self::of(Triangle::new([a.0, b.0, c.0])?))
    }

    /// All that is behind the plane through the origin.
    #[staticmethod]
    fn plane(normal: Arg<Dir>) -> Self {
        Self::of(Plane::new(normal.0))
    }

    /// The convex hull of `(n, 3)` points. `max_vertices` simplifies it outward.
    #[staticmethod]
    #[pyo3(signature = (points, *, max_vertices = None))]
    fn hull(py: Python, points: &Bound<PyAny>, max_vertices: Option<u32>) -> Result<Self> {
        let points = rows("points", points, 3)?;
        let builder =
            max_vertices.into_iter().fold(HullBuilder::new(&points), HullBuilder::max_vertices);
        Self::built(py, || builder.build())
    }

    /// A surface of `(n, 3)` vertices and `(m, 3)` indices, with a material for each triangle.
    #[staticmethod]
    #[pyo3(signature = (vertices, triangles, *, materials = None))]
    fn mesh(
        py: Python,
        vertices: &Bound<PyAny>,
        triangles: &Bound<PyAny>,
        materials: Option<&Bound<PyAny>>,
    ) -> Result<Self> {
        let (vertices, triangles) =
            (rows("vertices", vertices, 3)?, rows("triangles", triangles, 3)?);
        let materials = materials.map(|it| column("materials", it)).transpose()?;
        let builder = MeshBuilder::new(&vertices, &triangles);
        let builder = materials.as_deref().into_iter().fold(builder, MeshBuilder::materials);
        Self::built(py, || builder.build())
    }

    /// A surface whose height at `(i * spacing[0], j * spacing[1])` along X and Z is `heights[j, i]`.
    #[staticmethod]
    fn heightfield(py: Python, heights: &Bound<PyAny>, spacing: [Arg<Real>; 2]) -> Result<Self> {
        let array = Array::new("heights", heights)?;
        let &[_, columns] = array.shape() else { return array.misshapen("rows, columns") };
        let heights = array.values(1)?;
        Self::built(py, || {
            HeightfieldBuilder::from_heights(&heights, columns, spacing.map(|it| it.0)).build()
        })
    }

    /// Convex shapes, each with its pose.
    #[staticmethod]
    fn compound(py: Python, parts: Vec<(Self, Arg<Pose>)>) -> Result<Self> {
        Self::built(py, || {
            let parts: Vec<_> =
                parts.iter().map(|(shape, pose)| (shape.0.shape(), pose.0)).collect();
            CompoundBuilder::new(&parts).build()
        })
    }

    /// A ball around each of `(n, 3)` points, such as a scan. A hit's `part` is the row.
    #[staticmethod]
    fn points(py: Python, points: &Bound<PyAny>, radius: Arg<Real>) -> Result<Self> {
        let points = rows("points", points, 3)?;
        py.detach(|| {
            let mut buffer = vec![Vec3::ZERO; Points::buffer_len(points.len())];
            Ok(Self::of(Points::indexed(&points, radius.0, &mut buffer)?))
        })
    }

    /// Cubes of the width `cell` at `(n, 3)` whole coordinates. `bounds` gives the least and the
    /// greatest cell, to leave room for `Scene.edit_voxels`.
    #[staticmethod]
    #[pyo3(signature = (cell, filled, *, bounds = None))]
    fn voxels(
        py: Python,
        cell: Arg<Real>,
        filled: &Bound<PyAny>,
        bounds: Option<[[i32; 3]; 2]>,
    ) -> Result<Self> {
        let filled = rows("filled", filled, 3)?;
        Self::built(py, || {
            let builder = VoxelsBuilder::new(cell.0, &filled);
            bounds.into_iter().fold(builder, |it, [least, most]| it.bounds(least, most)).build()
        })
    }

    /// Reads any file that `samehit cook` does, with its options of these names, or a cooked one.
    ///
    /// What was left out of the file is a `UserWarning`.
    #[staticmethod]
    #[pyo3(signature = (
        path, *, scale = 1.0, up = None, materials = false, hull = false, parts = None,
        max_vertices = None, radius = None, cell = None, solid = false, spacing = None, height = None
    ))]
    fn load(
        py: Python,
        path: PathBuf,
        scale: f64,
        up: Option<&str>,
        materials: bool,
        hull: bool,
        parts: Option<u32>,
        max_vertices: Option<u32>,
        radius: Option<Arg<Real>>,
        cell: Option<Arg<Real>>,
        solid: bool,
        spacing: Option<[f64; 2]>,
        height: Option<f64>,
    ) -> Result<Self> {
        let mut options = Options::default();
        options.scale = files::decimal(scale)?;
        (options.up, options.force_up) = (files::up_axis(up.unwrap_or("y"))?, up.is_some());
        (options.materials, options.hull, options.solid) = (materials, hull, solid);
        (options.parts, options.max_vertices) = (parts, max_vertices);
        (options.radius, options.cell) = (radius.map(|it| it.0), cell.map(|it| it.0));
        if let Some([x, z]) = spacing {
            options.spacing = [files::decimal(x)?, files::decimal(z)?];
        }
        if let Some(height) = height {
            options.height = files::decimal(height)?;
        }
        let bytes = files::cooked(py, &path, &options)?;
        Ok(Self(
            SharedShape::from_bytes(bytes)
                .map_err(|it| samehit_cook::Error::new(it).in_file(&path))?,
        ))
    }

    /// Checks cooked bytes.
    #[staticmethod]
    fn from_bytes(data: PyBackedBytes) -> Result<Self> {
        Ok(Self(SharedShape::from_bytes(&data[..])?))
    }

    /// The cooked bytes, which every other language reads. They hold no rounding and no scale, and
    /// simple shapes and points have none.
    fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.0.shape().cooked_len()];
        if bytes.is_empty() {
            return Err(refused(format_args!(
                "a shape of the kind {} has no cooked bytes",
                self.kind()
            )));
        }
        self.0.shape().cook_into(&mut bytes)?;
        Ok(bytes)
    }

    /// A box, triangle, cylinder, cone or hull, grown by `radius` in every direction.
    fn rounded(&self, radius: Arg<Real>) -> Result<Self> {
        Ok(match self.0.shape() {
            Kind::Cuboid(it) => Self::of(it.rounded(radius.0)?),
            Kind::Triangle(it) => Self::of(it.rounded(radius.0)?),
            Kind::Cylinder(it) => Self::of(it.rounded(radius.0)?),
            Kind::Cone(it) => Self::of(it.rounded(radius.0)?),
            Kind::Hull(it) => Self::of(it.rounded(radius.0)?),
            _ => {
                return Err(refused(format_args!(
                    "a shape of the kind {} cannot be rounded",
                    self.kind()
                )));
            }
        })
    }

    /// With each of its own axes multiplied by a factor. It shares the geometry.
    fn scaled(&self, factors: Arg<Vec3>) -> Result<Self> {
        Ok(Self(self.0.scaled(factors.0)?))
    }

    /// Line segments that show it, as an `(n, 2, 3)` array. A circle gets `sides` of them.
    #[pyo3(signature = (pose = ORIGIN, *, sides = 24))]
    fn outline(&self, py: Python, pose: Arg<Pose>, sides: u32) -> Result<Py<PyAny>> {
        let mut ends = Vec::new();
        py.detach(|| -> Result {
            let placed = Placed::new(self.0.shape(), pose.0)?;
            placed.outline(sides, |[from, to]| ends.extend([from.to_f64(), to.to_f64()]));
            Ok(())
        })?;
        let count = ends.len() / 2;
        Ok(shaped(py, ends.into_flattened(), &[count, 2, 3])?)
    }

    /// The name of the method that makes its kind, or "terrain" or "scaled".
    #[getter]
    fn kind(&self) -> &'static str {
        match self.0.shape() {
            Kind::Sphere(_) => "sphere",
            Kind::Capsule(_) => "capsule",
            Kind::Cuboid(_) => "box",
            Kind::Triangle(_) => "triangle",
            Kind::Cylinder(_) => "cylinder",
            Kind::Cone(_) => "cone",
            Kind::Hull(_) => "hull",
            Kind::Plane(_) => "plane",
            Kind::Mesh(_) => "mesh",
            Kind::Heightfield(_) => "heightfield",
            Kind::Compound(_) => "compound",
            Kind::Points(_) => "points",
            Kind::Voxels(_) => "voxels",
            Kind::Terrain(_) => "terrain",
            Kind::Scaled(_) => "scaled",
            _ => "other",
        }
    }

    /// The least and the greatest corner of the box around it. A plane has none.
    #[getter]
    fn bounds(&self) -> Option<(Floats, Floats)> {
        self.0.shape().bounds().map(|it| (it.min.into(), it.max.into()))
    }

    /// The hash by which a snapshot names its geometry. A simple shape has none.
    #[getter]
    fn key(&self) -> Option<u64> {
        self.0.shape().key().map(|key| key.0)
    }

    fn __repr__(&self) -> String {
        match self.0.shape() {
            Kind::Points(it) => format!("<Shape of {} points>", it.points().len()),
            shape => format!("<Shape {shape:?}>"),
        }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<(Bound<'py, PyAny>, Bound<'py, PyTuple>)> {
        let (mut maker, shape) = (self.kind(), self.0.shape());
        let rounding = match shape {
            Kind::Cuboid(it) => it.rounding(),
            Kind::Triangle(it) => it.rounding(),
            Kind::Cylinder(it) => it.rounding(),
            Kind::Cone(it) => it.rounding(),
            Kind::Hull(it) => it.rounding(),
            _ => Real::ZERO,
        };
        let sizes = |half_height: Real, radius: Real| {
            (half_height.to_f64(), radius.to_f64()).into_pyobject(py)
        };
        let arguments = match shape {
            _ if rounding > Real::ZERO => {
                maker = "rounded";
                (self.rounded(Arg(Real::ZERO))?, rounding.to_f64()).into_pyobject(py)
            }
            Kind::Sphere(it) => (it.radius().to_f64(),).into_pyobject(py),
            Kind::Capsule(it) => sizes(it.half_height(), it.radius()),
            Kind::Cylinder(it) => sizes(it.half_height(), it.radius()),
            Kind::Cone(it) => sizes(it.half_height(), it.radius()),
            Kind::Cuboid(it) => (it.half_extents().to_f64(),).into_pyobject(py),
            Kind::Triangle(it) => PyTuple::new(py, it.points().map(Vec3::to_f64)),
            Kind::Plane(it) => (it.normal().to_f64(),).into_pyobject(py),
            Kind::Points(it) => {
                let points = it.points().iter().flat_map(|point| point.to_f64()).collect();
                (shaped(py, points, &[it.points().len(), 3])?, it.radius().to_f64())
                    .into_pyobject(py)
            }
            Kind::Scaled(it) => (Self::of(it.unscaled()), it.scale().to_f64()).into_pyobject(py),
            _ => {
                maker = "from_bytes";
                (self.to_bytes()?,).into_pyobject(py)
            }
        };
        Ok((py.get_type::<Self>().getattr(maker)?, arguments?))
    }
}
