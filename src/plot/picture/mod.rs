//! A figure as SVG or PNG. `layout` makes one list of shapes, so the two look the same.

mod font;
mod layout;
mod raster;
mod svg;

use super::palette::Colour;
use super::{Caption, Figure, Room, Style};
use layout::Layout;

/// Both kinds of file name their maker with this, near their start.
const MAKER: &str = "grundy plot";
/// The usual sizes, in pixels: for most figures, for squares, and for a few rows.
const WIDE: (u32, u32) = (1600, 1000);
const SQUARE: (u32, u32) = (1300, 1240);
const FLAT: (u32, u32) = (1600, 600);

#[derive(Clone, Copy)]
pub(crate) struct Picture {
    /// In pixels. Without it, the size suits the figure.
    pub size: Option<(u32, u32)>,
}

/// In pixels, from the top left.
#[derive(Clone, Copy, Debug)]
struct Rect {
    left: f64,
    top: f64,
    right: f64,
    bottom: f64,
}

#[derive(Clone, Debug)]
enum Shape {
    Rect(Rect, Colour),
    Disc { centre: (f64, f64), radius: f64, colour: Colour },
    Text(Text),
}

#[derive(Clone, Debug)]
struct Text {
    text: String,
    /// A point on its baseline.
    at: (f64, f64),
    /// The share of it that comes before that point: 0, a half or 1.
    before: f64,
    size: f64,
    colour: Colour,
    is_bold: bool,
    /// It is read upwards.
    is_turned: bool,
}

/// Shapes in the order in which they are painted.
struct Scene {
    size: (u32, u32),
    under: Vec<Shape>,
    /// There may be very many.
    marks: Vec<Shape>,
    over: Vec<Shape>,
}

impl Picture {
    pub fn room(self) -> Room {
        let ((width, height), (_, square)) = (self.size.unwrap_or(WIDE), self.size.unwrap_or(SQUARE));
        let (across, up) = (width as usize * 4 / 5, height as usize * 7 / 10);
        let side = across.min(square as usize * 7 / 10);
        Room { dots: (across, up), bins: (across / 3, up / 2), tiles: (across / 2, up / 2), side, ticks: (8, 10) }
    }

    /// About the memory that drawing takes: the pixels, and a shape for each mark.
    pub fn bytes(self, figure: &Figure) -> u64 {
        let ((width, height), marks) = (self.size.unwrap_or(WIDE), figure.cells.iter().flatten().count() as u64);
        u64::from(width) * u64::from(height) * size_of::<Colour>() as u64 + marks * size_of::<Shape>() as u64
    }

    pub fn svg(self, figure: &Figure, caption: &Caption) -> Vec<u8> {
        svg::write(&self.scene(figure, caption), caption).into_bytes()
    }

    pub fn png(self, figure: &Figure, caption: &Caption) -> Vec<u8> {
        let Scene { size, under, marks, over } = self.scene(figure, caption);
        raster::png(size, under.iter().chain(&marks).chain(&over))
    }

    /// Whether a file that starts with these bytes was made here.
    pub fn has_made(start: &[u8]) -> bool {
        start.windows(MAKER.len()).take(256).any(|bytes| bytes == MAKER.as_bytes())
    }

    fn scene(self, figure: &Figure, caption: &Caption) -> Scene {
        let is_flat = figure.y.bins.len() <= if figure.style == Style::Tiles { 3 } else { 6 };
        let usual = [(figure.is_square, SQUARE), (is_flat, FLAT)].into_iter().find(|(suits, _)| *suits);
        let (width, height) = self.size.unwrap_or(usual.map_or(WIDE, |(_, size)| size));
        let scaled = |(width, height): (u32, u32)| (f64::from(width) / 1300.0).min(f64::from(height) / 750.0).max(0.4);
        Layout::scene(figure, caption, (width, height), self.size.map_or(1.0, scaled))
    }
}

impl Rect {
    fn width(&self) -> f64 {
        self.right - self.left
    }

    fn height(&self) -> f64 {
        self.bottom - self.top
    }

    /// The pixel at a place from 0 to 1, rightwards or upwards.
    fn across(&self, place: f64) -> f64 {
        self.left + place * self.width()
    }

    fn up(&self, place: f64) -> f64 {
        self.bottom - place * self.height()
    }

    /// On whole pixels, and at least one each way, so that it is sharp and neighbours leave no seam.
    fn snapped(self) -> Rect {
        let (left, top) = (self.left.round(), self.top.round());
        Rect { left, top, right: self.right.round().max(left + 1.0), bottom: self.bottom.round().max(top + 1.0) }
    }
}
