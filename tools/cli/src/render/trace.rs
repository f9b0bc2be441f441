//! The picture of the colliders: one ray for each pixel, more at edges, and one toward the light.

use std::sync::Mutex;

use samehit::{Filter, HeapScene, Id, RayHit};

use super::canvas::{Canvas, Pixel};
use super::space::{Camera, Extent, V};
use crate::progress;

const BACKGROUND: V = V([0.95, 0.96, 0.97]);
const GHOST: V = V([0.1, 0.5, 0.95]);
const COLLIDING: V = V([1.0, 0.04, 0.04]);
const PALETTE: [V; 9] = [
    V([0.84, 0.80, 0.72]),
    V([0.88, 0.46, 0.28]),
    V([0.36, 0.68, 0.46]),
    V([0.62, 0.48, 0.80]),
    V([0.92, 0.74, 0.28]),
    V([0.30, 0.68, 0.72]),
    V([0.86, 0.48, 0.64]),
    V([0.62, 0.72, 0.30]),
    V([0.44, 0.54, 0.80]),
];

/// Where the rays of an edge pixel go, from its corner.
const SUBPIXELS: [[f64; 2]; 4] = [[0.375, 0.125], [0.875, 0.375], [0.625, 0.875], [0.125, 0.625]];

pub struct Tracer<'a> {
    pub scene: &'a HeapScene,
    /// Query shapes, drawn see-through.
    pub ghosts: &'a HeapScene,
    /// The shapes of a robot's links that collide, drawn in red.
    pub colliding: &'a [Id],
    pub camera: &'a Camera,
    /// Nothing outside this is drawn.
    pub stage: Extent,
    pub light: V,
    pub skips_back_faces: bool,
}

impl Tracer<'_> {
    pub fn draw(&self, [width, height]: [usize; 2]) -> Canvas {
        let bar = progress::bar("rendering", 2 * height);
        let each_pixel = |shade: &(dyn Fn(usize, usize) -> Pixel + Sync)| {
            let mut pixels = vec![Pixel::default(); width * height];
            let rows = Mutex::new(pixels.chunks_mut(width).enumerate());
            let work = || {
                while let Some((y, row)) = rows.lock().ok().and_then(|mut rows| rows.next()) {
                    row.iter_mut().enumerate().for_each(|(x, pixel)| *pixel = shade(x, y));
                    bar.inc(1);
                }
            };
            let threads = std::thread::available_parallelism().map_or(1, usize::from);
            std::thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(work))));
            pixels
        };
        let rough = each_pixel(&|x, y| self.shade([x as f64 + 0.5, y as f64 + 0.5]));
        let pixels = each_pixel(&|x, y| {
            let at = y * width + x;
            let differs =
                |other: usize| rough.get(other).is_some_and(|o| o.differs_from(&rough[at]));
            if ![at.wrapping_sub(1), at + 1, at.wrapping_sub(width), at + width]
                .into_iter()
                .any(differs)
            {
                return rough[at];
            }
            let samples = SUBPIXELS.map(|[u, v]| self.shade([x as f64 + u, y as f64 + v]).colour);
            let colour = samples.into_iter().fold(V::default(), |sum, colour| sum + colour * 0.25);
            Pixel { colour, ..rough[at] }
        });
        let mut canvas = Canvas { width, height, pixels };
        canvas.outline();
        canvas
    }

    fn shade(&self, place: [f64; 2]) -> Pixel {
        let direction = self.camera.direction(place);
        let mut pixel = Pixel { colour: BACKGROUND, nearness: 0.0 };
        let Some(mut ray) = self.stage.clip(self.camera.eye, direction) else { return pixel };
        if self.skips_back_faces {
            ray = ray.skip_back_faces();
        }
        let nearness = |hit: &RayHit| self.camera.depth(hit.point.into()).recip();
        if let Some(hit) = self.scene.raycast(ray, Filter::ALL) {
            let colour = if self.colliding.contains(&hit.id) { COLLIDING } else { colour_of(&hit) };
            let colour = colour * self.brightness(&hit, direction);
            pixel = Pixel { colour, nearness: nearness(&hit) };
        }
        if let Some(ghost) = self.ghosts.raycast(ray, Filter::ALL) {
            let facing = V(ghost.normal.to_f64()).dot(direction).abs();
            let seen = if nearness(&ghost) >= pixel.nearness { 0.75 - 0.4 * facing } else { 0.12 };
            pixel.colour = pixel.colour.mix(GHOST, seen);
        }
        pixel
    }

    fn brightness(&self, hit: &RayHit, direction: V) -> f64 {
        // The face that the cut leaves on a solid.
        if hit.status.started_inside() {
            return 0.35;
        }
        let (point, normal) = (V::from(hit.point), V(hit.normal.to_f64()));
        let lit = normal.dot(self.light).max(0.0);
        // Start clear of the surface, whose hit point is rounded.
        let start = point + normal * (self.camera.pixel_at(point) / 2.0).max(1.0 / 4096.0);
        let is_shadowed = lit > 0.0
            && !self.skips_back_faces
            && (self.stage.clip(start, self.light))
                .is_some_and(|ray| self.scene.raycast_any(ray, Filter::ALL));
        0.42 + 0.22 * normal.dot(direction).abs() + lit * if is_shadowed { 0.16 } else { 0.5 }
    }
}

/// A hue for each collider, and a shade of it for each material.
fn colour_of(hit: &RayHit) -> V {
    PALETTE[hit.id.0 as usize % PALETTE.len()] * (1.0 - 0.1 * f64::from(hit.material % 4))
}
