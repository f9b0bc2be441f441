//! What is drawn over the world: queries with their hits, and the boxes of trees.

use samehit::{Collider, Geometry, HeapScene, Id, Pose, Rotation, Shape, SharedShape, Vec3};
use samehit_cook::Result;
use serde_json::Value;

use super::canvas::{Canvas, Pen};
use super::space::{Camera, Extent, V};
use crate::query::Reply;

const PATH: Pen = Pen { colour: V([0.05, 0.3, 0.85]), radius: 1.0, opacity: 1.0 };
const UNTRAVELLED: Pen = Pen { opacity: 0.3, ..PATH };
const START: Pen = Pen { radius: 2.5, ..PATH };
const NORMAL: Pen = Pen { colour: V([0.85, 0.08, 0.1]), ..PATH };
const HIT: Pen = Pen { radius: 3.5, ..NORMAL };
const BOX: Pen = Pen { colour: V([0.0, 0.35, 0.45]), radius: 0.5, opacity: 0.9 };

/// The length of a normal, in pixels.
const NORMAL_LENGTH: f64 = 30.0;

pub struct Overlay {
    /// The queries' shapes, where they start and where they stop.
    pub ghosts: HeapScene,
    lines: Vec<(V, V, Pen)>,
    /// Points with their normals.
    hits: Vec<(V, V)>,
}

impl Overlay {
    pub fn new() -> Result<Self> {
        Ok(Self { ghosts: HeapScene::with_capacity(0)?, lines: Vec::new(), hits: Vec::new() })
    }

    /// The points that framing keeps in the picture.
    pub fn landmarks(&self) -> impl Iterator<Item = V> {
        self.lines.iter().filter(|(from, to, _)| from == to).map(|line| line.0)
    }

    pub fn add_query(&mut self, Reply { answer, body, path }: &Reply) -> Result<()> {
        let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
        let mut hits = list(&answer["hits"]);
        hits.extend(Some(answer["hit"].clone()).filter(Value::is_object));
        for hit in &hits {
            self.hits.extend(vector(&hit["point"]).zip(vector(&hit["normal"])));
            let gap = vector(&hit["point"]).zip(vector(&hit["query_point"]));
            self.lines.extend(gap.map(|(from, to)| (from, to, PATH)));
        }
        for manifold in list(&answer["contacts"]) {
            let points = list(&manifold["points"]).into_iter();
            self.hits.extend(
                points.filter_map(|p| vector(&p["point"]).zip(vector(&manifold["normal"]))),
            );
        }
        let stop = hits.last().and_then(|hit| vector(&hit["position"]).or(vector(&hit["point"])));
        if let Some([from, to]) = path.map(|ends| ends.map(V::from)) {
            let stop = stop.unwrap_or(to);
            self.lines.extend([(from, stop, PATH), (stop, to, UNTRAVELLED), (from, from, START)]);
        }
        let Some((shape, start)) = body else { return Ok(()) };
        self.add_ghost(shape, *start)?;
        if let Some(stop) = stop.filter(|_| path.is_some()) {
            let turned = hits.last().and_then(|hit| numbers(&hit["rotation"]));
            let rotation = turned.map_or(Ok(start.rotation), Rotation::from_f64)?;
            self.add_ghost(shape, Pose::new(Vec3::from_f64(stop.0)?, rotation))?;
        }
        Ok(())
    }

    fn add_ghost(&mut self, shape: &SharedShape, pose: Pose) -> Result<()> {
        super::add(&mut self.ghosts, Id(0), Collider::new(shape.clone()).at(pose)).map(drop)
    }

    /// Adds the boxes at one depth of each mesh's tree.
    pub fn add_trees(&mut self, scene: &HeapScene, depth: u32) {
        for (_, collider) in scene.iter() {
            let (shape, scale) = match collider.shape.shape() {
                Shape::Scaled(instance) => (instance.unscaled(), V::from(instance.scale())),
                shape => (shape, V([1.0; 3])),
            };
            let Shape::Mesh(mesh) = shape else { continue };
            mesh.each_box_at(depth, |bounds| {
                let corners = Extent::from(bounds).corners().map(|corner| {
                    let corner = corner.zip(scale, |along, factor| along * factor);
                    V::from(
                        collider.pose.transform_point(Vec3::from_f64(corner.0).unwrap_or_default()),
                    )
                });
                let edges = (0..8).flat_map(|corner| [1, 2, 4].map(|axis| (corner, corner | axis)));
                let edges = edges.map(|(from, to)| (corners[from], corners[to], BOX));
                self.lines.extend(edges.filter(|(from, to, _)| from != to));
            });
        }
    }

    pub fn draw(&self, camera: &Camera, canvas: &mut Canvas) {
        let marks = self.hits.iter().flat_map(|&(point, normal)| {
            let tip = point + normal * (NORMAL_LENGTH * camera.pixel_at(point));
            [(point, tip, NORMAL), (point, point, HIT)]
        });
        for (from, to, pen) in self.lines.iter().copied().chain(marks) {
            // Keep the part that is in front of the eye.
            let depths = [from, to].map(|point| camera.depth(point));
            let near = depths[0].max(depths[1]) * 1e-3;
            if near > 0.0 {
                let cut = from.mix(to, (near - depths[0]) / (depths[1] - depths[0]));
                let [from, to] =
                    [from, to].map(|end| if camera.depth(end) < near { cut } else { end });
                canvas.line(camera.project(from), camera.project(to), pen);
            }
        }
    }
}

fn numbers<const N: usize>(list: &Value) -> Option<[f64; N]> {
    list.as_array()?.iter().map(Value::as_f64).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn vector(list: &Value) -> Option<V> {
    numbers(list).map(V)
}
