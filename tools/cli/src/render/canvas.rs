//! Pixels with depth, lines drawn over them, and the PNG.

use samehit_cook::{Error, Result};

use super::space::V;

#[derive(Clone, Copy, Default)]
pub struct Pixel {
    pub colour: V,
    /// One over the depth. It is zero for the background.
    pub nearness: f64,
}

impl Pixel {
    pub fn differs_from(&self, other: &Self) -> bool {
        (self.colour - other.colour).length() > 0.04
    }
}

/// How a line is drawn.
#[derive(Clone, Copy)]
pub struct Pen {
    pub colour: V,
    /// Half the width, in pixels.
    pub radius: f64,
    pub opacity: f64,
}

pub struct Canvas {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<Pixel>,
}

impl Canvas {
    /// Darkens the pixels just behind a step in depth, which parts faces of the same shade.
    pub fn outline(&mut self) {
        for at in self.width..self.pixels.len().saturating_sub(self.width) {
            let nearness = |at: usize| self.pixels[at].nearness;
            // Nearness is linear across a flat face, so this is zero there.
            let bend = |step: usize| nearness(at - step) + nearness(at + step) - 2.0 * nearness(at);
            let is_inner = (1..self.width - 1).contains(&(at % self.width));
            if is_inner && nearness(at) > 0.0 && bend(1).max(bend(self.width)) > 0.01 * nearness(at)
            {
                self.pixels[at].colour = self.pixels[at].colour * 0.72;
            }
        }
    }

    /// Draws between two projected points, faintly where the world hides the line. A line of no
    /// length is a dot.
    pub fn line(&mut self, from: V, to: V, pen: Pen) {
        let flat = |V([x, y, _]): V| V([x, y, 0.0]);
        let span = flat(to - from);
        let reach = pen.radius + 1.0;
        // Walk along the longer axis, and look only at the pixels beside the line.
        let along = usize::from(span.0[1].abs() > span.0[0].abs());
        let sides = [self.width, self.height];
        let range = |low: f64, high: f64, axis: usize| {
            (low.min(high) - reach) as usize
                ..((low.max(high) + reach + 1.0) as usize).min(sides[axis])
        };
        for major in range(from.0[along], to.0[along], along) {
            let share = share_of(major as f64 + 0.5 - from.0[along], span.0[along]);
            let middle = from.mix(to, share).0[1 - along];
            for minor in range(middle - reach, middle + reach, 1 - along) {
                let [x, y] = if along == 0 { [major, minor] } else { [minor, major] };
                let centre = V([x as f64 + 0.5, y as f64 + 0.5, 0.0]);
                let closest = from.mix(to, share_of(flat(centre - from).dot(span), span.dot(span)));
                let cover = (pen.radius + 0.5 - flat(centre - closest).length()).clamp(0.0, 1.0);
                let pixel = &mut self.pixels[y * self.width + x];
                let seen = if closest.0[2] * 1.01 >= pixel.nearness { 1.0 } else { 0.25 };
                pixel.colour = pixel.colour.mix(pen.colour, cover * seen * pen.opacity);
            }
        }
    }

    pub fn to_png(&self) -> Result<Vec<u8>> {
        let channels = self.pixels.iter().flat_map(|pixel| pixel.colour.0);
        let channels: Vec<u8> = channels.map(|level| (level * 255.0).round() as u8).collect();
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header().map_err(Error::new)?;
        writer.write_image_data(&channels).and_then(|()| writer.finish()).map_err(Error::new)?;
        Ok(bytes)
    }
}

fn share_of(part: f64, whole: f64) -> f64 {
    if whole == 0.0 { 0.0 } else { (part / whole).clamp(0.0, 1.0) }
}
