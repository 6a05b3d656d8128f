//! Shapes as SVG. Text stays text, which can be selected, searched and edited.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{MAKER, Scene, Shape, Text, raster};
use crate::plot::palette::Colour;
use crate::plot::{Caption, inert};

/// More marks than this would make a slow file of megabytes, and are embedded as pixels.
const MOST_SHAPES: usize = 8000;

pub(super) fn write(Scene { size, under, marks, over }: &Scene, caption: &Caption) -> String {
    let (width, height) = size;
    let mut lines = vec![
        format!("<!-- {MAKER} -->"),
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{}" height="{}" viewBox="0 0 {width} {height}" font-family="DejaVu Sans, Verdana, sans-serif">"#,
            width / 2,
            height / 2
        ),
        format!("<title>{}</title>", escaped(&caption.title)),
        format!("<desc>{}</desc>", escaped(&caption.subtitle)),
        format!(r#"<rect width="{width}" height="{height}" fill="white"/>"#),
    ];
    if marks.len() <= MOST_SHAPES {
        lines.extend(under.iter().chain(marks).map(element));
    } else {
        let pixels = BASE64_STANDARD.encode(raster::png(*size, under.iter().chain(marks)));
        lines
            .push(format!(r#"<image width="{width}" height="{height}" xlink:href="data:image/png;base64,{pixels}"/>"#));
    }
    lines.extend(over.iter().map(element));
    lines.join("\n") + "\n</svg>\n"
}

fn element(shape: &Shape) -> String {
    match shape {
        Shape::Rect(rect, colour) => {
            let (x, y, width, height, fill) = (rect.left, rect.top, rect.width(), rect.height(), hex(*colour));
            // Smoothed edges would show as seams between tiles, but lines must not vanish.
            let edges = if width.min(height) > 2.0 { r#" shape-rendering="crispEdges""# } else { "" };
            format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}"{edges}/>"#)
        }
        Shape::Disc { centre: (x, y), radius, colour } => {
            format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{}"/>"#, hex(*colour))
        }
        Shape::Text(Text { text, at: (x, y), before, size, colour, is_bold, is_turned }) => {
            let (anchor, fill) = (["start", "middle", "end"][(2.0 * before) as usize], hex(*colour));
            let weight = if *is_bold { r#" font-weight="bold""# } else { "" };
            let turn = if *is_turned { format!(r#" transform="rotate(-90 {x:.1} {y:.1})""#) } else { String::new() };
            format!(
                r#"<text x="{x:.1}" y="{y:.1}" font-size="{size:.1}" text-anchor="{anchor}" fill="{fill}"{weight}{turn}>{}</text>"#,
                escaped(text)
            )
        }
    }
}

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn escaped(text: &str) -> String {
    inert(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
