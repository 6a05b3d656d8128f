//! DejaVu Sans, which is built in, so that pictures are the same on every machine.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, Glyph, ScaleFont, point};

static FONTS: LazyLock<[FontRef<'static>; 2]> = LazyLock::new(|| {
    [dejavu::sans::regular(), dejavu::sans::bold()]
        .map(|file| FontRef::try_from_slice(file).expect("the font is whole"))
});

pub(super) fn font(is_bold: bool) -> &'static FontRef<'static> {
    &FONTS[usize::from(is_bold)]
}

/// The glyphs of a line that starts at the origin, and its width. The size is that of an em, as in SVG.
pub(super) fn typeset(text: &str, size: f64, is_bold: bool) -> (Vec<Glyph>, f64) {
    let font = font(is_bold);
    let font = font.as_scaled(size as f32 * font.height_unscaled() / font.units_per_em().unwrap_or(1.0));
    let (mut glyphs, mut width) = (Vec::<Glyph>::new(), 0.0);
    for glyph in text.chars().map(|letter| font.scaled_glyph(letter)) {
        width += glyphs.last().map_or(0.0, |last| font.kern(last.id, glyph.id));
        let position = point(width, 0.0);
        width += font.h_advance(glyph.id);
        glyphs.push(Glyph { position, ..glyph });
    }
    (glyphs, width.into())
}

pub(super) fn width(text: &str, size: f64, is_bold: bool) -> f64 {
    typeset(text, size, is_bold).1
}
