//! Shapes as pixels.

use ab_glyph::Font;

use super::{MAKER, Rect, Shape, Text, font};
use crate::plot::palette::{Colour, blend};

struct Canvas {
    size: (u32, u32),
    pixels: Vec<Colour>,
}

/// A PNG file of the shapes on white.
pub(super) fn png<'a>(size: (u32, u32), shapes: impl Iterator<Item = &'a Shape>) -> Vec<u8> {
    let mut canvas = Canvas { size, pixels: vec![[255; 3]; size.0 as usize * size.1 as usize] };
    for shape in shapes {
        match *shape {
            Shape::Rect(rect, colour) => canvas.fill(rect, colour, |_, _| 1.0),
            Shape::Disc { centre: (x, y), radius, colour } => {
                let square = Rect { left: x - radius, top: y - radius, right: x + radius, bottom: y + radius };
                canvas.fill(square, colour, |across, down| radius + 0.5 - (across - x).hypot(down - y));
            }
            Shape::Text(ref text) => canvas.write(text),
        }
    }
    canvas.encoded().expect("the pixels fill the picture, and a vector takes any bytes")
}

impl Canvas {
    fn paint(&mut self, x: i64, y: i64, colour: Colour, cover: f64) {
        let (width, height) = (i64::from(self.size.0), i64::from(self.size.1));
        if (0..width).contains(&x) && (0..height).contains(&y) {
            let pixel = &mut self.pixels[(y * width + x) as usize];
            *pixel = if cover >= 1.0 { colour } else { blend(*pixel, colour, cover.max(0.0)) };
        }
    }

    /// `cover` tells from a pixel's centre how much of it is inside.
    fn fill(&mut self, rect: Rect, colour: Colour, cover: impl Fn(f64, f64) -> f64) {
        for y in rect.top.floor() as i64..rect.bottom.ceil() as i64 {
            for x in rect.left.floor() as i64..rect.right.ceil() as i64 {
                self.paint(x, y, colour, cover(x as f64 + 0.5, y as f64 + 0.5));
            }
        }
    }

    fn write(&mut self, text: &Text) {
        let (glyphs, width) = font::typeset(&text.text, text.size, text.is_bold);
        let [x, y, before] = [text.at.0, text.at.1, text.before * width].map(|pixels| pixels.round() as i64);
        for outline in glyphs.into_iter().filter_map(|glyph| font::font(text.is_bold).outline_glyph(glyph)) {
            let corner = outline.px_bounds().min;
            outline.draw(|along, down, cover| {
                let (along, down) = (corner.x as i64 + i64::from(along) - before, corner.y as i64 + i64::from(down));
                let (x, y) = if text.is_turned { (x + down, y - along) } else { (x + along, y + down) };
                self.paint(x, y, text.colour, cover.into());
            });
        }
    }

    fn encoded(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.size.0, self.size.1);
        encoder.set_color(png::ColorType::Rgb);
        // Flat colours pack better as they are than as differences.
        encoder.set_filter(png::Filter::NoFilter);
        encoder.add_text_chunk("Software".into(), MAKER.into())?;
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish().map(|()| file)
    }
}
