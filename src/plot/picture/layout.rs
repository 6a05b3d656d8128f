//! Where everything goes in a picture. Lengths here are pixels of the usual size, and `unit` scales them.

use super::{Rect, Scene, Shape, Text, font};
use crate::plot::axis::{Axis, Tick};
use crate::plot::palette::{Colour, VERMILION, writing_on};
use crate::plot::{Caption, Figure, Ink, Style, wrapped};

const BLACK: Colour = [30; 3];
const GREY: Colour = [90; 3];
const GRID: Colour = [232; 3];
const MARGIN: f64 = 36.0;
const GAP: f64 = 12.0;
const TICK: f64 = 8.0;
const KEY_WIDTH: f64 = 26.0;
/// Sizes of text.
const TITLE: f64 = 32.0;
const NAME: f64 = 25.0;
const LABEL: f64 = 22.0;
/// How far below the middle of a line of digits its baseline is, in ems.
const DROP: f64 = 0.36;

pub(super) struct Layout<'a> {
    figure: &'a Figure,
    unit: f64,
    scene: Scene,
}

impl Layout<'_> {
    pub fn scene(figure: &Figure, caption: &Caption, size: (u32, u32), unit: f64) -> Scene {
        let scene = Scene { size, under: Vec::new(), marks: Vec::new(), over: Vec::new() };
        let mut layout = Layout { figure, unit, scene };
        let top = layout.heading(caption);
        let frame = layout.frame(top);
        // Points keep clear of the axes.
        let inset = if figure.style == Style::Tiles { 0.0 } else { GAP * unit };
        let (left, right) = (frame.left + inset, frame.right - inset);
        let area = Rect { left, right, top: frame.top + inset, bottom: frame.bottom - inset };
        layout.horizontal_axis(frame, area);
        layout.vertical_axis(frame, area);
        layout.marks(area);
        layout.numbers(area);
        layout.legend(frame);
        figure.key.iter().for_each(|key| layout.key(key, frame));
        layout.scene
    }

    fn text(&self, text: &str, at: (f64, f64), before: f64, size: f64) -> Text {
        Text { text: text.into(), at, before, size: size * self.unit, colour: BLACK, is_bold: false, is_turned: false }
    }

    fn write(&mut self, text: Text) {
        self.scene.over.push(Shape::Text(text));
    }

    fn label_width(&self, label: &str) -> f64 {
        font::width(label, LABEL * self.unit, false)
    }

    fn widest_label(&self, axis: &Axis) -> f64 {
        axis.ticks.iter().map(|tick| self.label_width(&tick.label)).fold(0.0, f64::max)
    }

    /// A line across or down.
    fn line(&self, (left, top): (f64, f64), (right, bottom): (f64, f64), colour: Colour) -> Shape {
        let half = (1.6 * self.unit).round().max(1.0) / 2.0;
        let rect = Rect { left: left - half, top: top - half, right: right + half, bottom: bottom + half };
        Shape::Rect(rect.snapped(), colour)
    }

    /// Gives the height that it takes.
    fn heading(&mut self, caption: &Caption) -> f64 {
        let (margin, mut y) = (MARGIN * self.unit, (MARGIN - GAP) * self.unit);
        let width = f64::from(self.scene.size.0) - 2.0 * margin;
        let warning = if caption.is_conjectured { "CONJECTURED: this picture may be wrong." } else { "" };
        let is_long = font::width(&caption.title, TITLE * self.unit, true) > width;
        for (text, size, colour, is_bold) in [
            (caption.title.as_str(), if is_long { NAME } else { TITLE }, BLACK, true),
            (&caption.subtitle, LABEL, GREY, false),
            (warning, LABEL, VERMILION, true),
        ] {
            for line in wrapped(text, 2, |line| font::width(line, size * self.unit, is_bold) <= width) {
                y += 1.45 * size * self.unit;
                self.write(Text { colour, is_bold, ..self.text(&line, (margin, y), 0.0, size) });
            }
        }
        y
    }

    /// The box of the axes, in what the heading and the labels leave.
    fn frame(&self, heading: f64) -> Rect {
        let (Figure { x, y, key, .. }, unit) = (self.figure, self.unit);
        let beside = |axis: &Axis| self.widest_label(axis) + (TICK + 2.0 * GAP + NAME) * unit;
        let overhang = x.ticks.iter().map(|tick| self.label_width(&tick.label) / 2.0).fold(0.0, f64::max);
        let key = key.as_ref().map_or(overhang - GAP * unit, |key| beside(key) + (2.0 * GAP + KEY_WIDTH) * unit);
        let (width, height) = (f64::from(self.scene.size.0), f64::from(self.scene.size.1));
        let left = (MARGIN * unit + beside(y)).min(width / 3.0);
        let top = heading + (if self.figure.legend().is_empty() { 2.5 * GAP } else { 2.5 * GAP + LABEL }) * unit;
        let right = (width - MARGIN * unit - key.max(0.0)).max(width / 2.0);
        let bottom = height - (MARGIN + TICK + GAP + LABEL + NAME) * unit;
        let frame = Rect { left, top, right, bottom };
        if !self.figure.is_square {
            return frame.snapped();
        }
        let side = frame.width().min(frame.height());
        let left = left + (frame.width() - side) / 2.0;
        Rect { left, top, right: left + side, bottom: top + side }.snapped()
    }

    fn horizontal_axis(&mut self, frame: Rect, area: Rect) {
        let (axis, unit) = (&self.figure.x, self.unit);
        let needs = |tick: &Tick| {
            let half = (self.label_width(&tick.label) + GAP * unit) / 2.0;
            area.across(tick.at) - half..area.across(tick.at) + half
        };
        let baseline = frame.bottom + (TICK + LABEL + 4.0) * unit;
        for tick in axis.legible(needs) {
            let x = area.across(tick.at);
            if self.figure.style != Style::Tiles {
                self.scene.under.push(self.line((x, frame.top), (x, frame.bottom), GRID));
            }
            self.scene.over.push(self.line((x, frame.bottom), (x, frame.bottom + TICK * unit), GREY));
            self.write(self.text(&tick.label, (x, baseline), 0.5, LABEL));
        }
        self.scene.over.push(self.line((frame.left, frame.bottom), (frame.right, frame.bottom), GREY));
        self.write(self.text(&axis.name, (frame.across(0.5), baseline + (GAP + NAME) * unit), 0.5, NAME));
    }

    fn vertical_axis(&mut self, frame: Rect, area: Rect) {
        for y in self.upright_labels(&self.figure.y, frame.left, -1.0, area) {
            if self.figure.style != Style::Tiles {
                self.scene.under.push(self.line((frame.left, y), (frame.right, y), GRID));
            }
        }
        self.scene.over.push(self.line((frame.left, frame.top), (frame.left, frame.bottom), GREY));
    }

    /// The ticks, labels and name of an upright axis at `x`, on the side of -1 or 1. Gives the ticks' heights.
    fn upright_labels(&mut self, axis: &Axis, x: f64, side: f64, area: Rect) -> Vec<f64> {
        let (unit, mut heights) = (self.unit, Vec::new());
        let half = 0.6 * LABEL * unit;
        for tick in axis.legible(|tick| area.up(tick.at) - half..area.up(tick.at) + half) {
            let (y, end) = (area.up(tick.at), x + side * TICK * unit);
            self.scene.over.push(self.line((x.min(end), y), (x.max(end), y), GREY));
            let at = (end + side * GAP / 2.0 * unit, y + DROP * LABEL * unit);
            self.write(self.text(&tick.label, at, (1.0 - side) / 2.0, LABEL));
            heights.push(y);
        }
        let middle = x + side * (self.widest_label(axis) + (TICK + 2.0 * GAP + NAME / 2.0) * unit);
        let name = self.text(&axis.name, (middle + DROP * NAME * unit, area.up(0.5)), 0.5, NAME);
        self.write(Text { is_turned: true, ..name });
        heights
    }

    fn marks(&mut self, area: Rect) {
        let (figure @ Figure { x, y, .. }, unit) = (self.figure, self.unit);
        let runs = figure.runs();
        // Dots shrink as they get many, and do not overlap in a column if they are few.
        let fitting = 0.42 * area.height() / y.bins.len() as f64;
        let radius = (70.0 * unit / (runs.len() as f64).powf(0.42)).min(fitting.max(6.0 * unit));
        let radius = radius.clamp(1.3 * unit, 13.0 * unit);
        for (columns, row, ink) in runs {
            let (left, right) = (area.across(x.bins[columns.start].start), area.across(x.bins[columns.end - 1].end));
            let cell = Rect { left, right, top: area.up(y.bins[row].end), bottom: area.up(y.bins[row].start) };
            let (centre, colour) = ((cell.across(0.5), cell.up(0.5)), figure.colour(ink));
            self.scene.marks.push(match figure.style {
                Style::Dots => Shape::Disc { centre, radius, colour },
                Style::Strokes if cell.height() > 10.0 * unit => {
                    let (top, bottom) = (centre.1 - 5.0 * unit, centre.1 + 5.0 * unit);
                    Shape::Rect(Rect { top, bottom, ..cell }.snapped(), colour)
                }
                Style::Tiles if cell.width().min(cell.height()) > 12.0 * unit => {
                    Shape::Rect(Rect { left: left + unit, bottom: cell.bottom - unit, ..cell }.snapped(), colour)
                }
                _ => Shape::Rect(cell.snapped(), colour),
            });
        }
    }

    /// Writes each tile's number in it, if they can be read.
    fn numbers(&mut self, area: Rect) {
        let (figure @ Figure { x, y, numbers: Some(numbers), .. }, unit) = (self.figure, self.unit) else { return };
        let (width, height) = (area.width() / x.bins.len() as f64, area.height() / y.bins.len() as f64);
        let digits = numbers.iter().map(String::len).max().unwrap_or(1);
        let size = ((0.7 * height).min(0.8 * width / font::width(&"0".repeat(digits), 1.0, false)) / unit).min(NAME);
        for (index, number) in numbers.iter().enumerate().filter(|(_, number)| size >= 12.0 && !number.is_empty()) {
            let (column, row) = (index / y.bins.len(), index % y.bins.len());
            let at = (area.across(x.middle(column)), area.up(y.middle(row)) + DROP * size * unit);
            let colour = figure.cell(column, row).map_or(BLACK, |ink| writing_on(figure.colour(ink)));
            self.write(Text { colour, ..self.text(number, at, 0.5, size) });
        }
    }

    /// In one line above the axes, ending at their right.
    fn legend(&mut self, frame: Rect) {
        let (unit, mut x) = (self.unit, frame.right);
        let (baseline, side) = (frame.top - GAP * unit, 0.75 * LABEL * unit);
        for (ink, meaning) in self.figure.legend().into_iter().rev() {
            self.write(self.text(meaning, (x, baseline), 1.0, LABEL));
            x -= self.label_width(meaning) + 0.7 * GAP * unit + side;
            let swatch = Rect { left: x, top: baseline - side, right: x + side, bottom: baseline };
            self.scene.over.push(Shape::Rect(swatch.snapped(), self.figure.colour(ink)));
            x -= 2.0 * GAP * unit;
        }
    }

    fn key(&mut self, key: &Axis, frame: Rect) {
        let left = frame.right + 2.0 * GAP * self.unit;
        let bar = Rect { left, right: left + KEY_WIDTH * self.unit, ..frame };
        for (bin, level) in key.bins.iter().zip(0..=u8::MAX) {
            // Each reaches to the top, under the next, so that no seam shows.
            let block = Rect { bottom: bar.up(bin.start), ..bar };
            self.scene.over.push(Shape::Rect(block.snapped(), self.figure.colour(Ink::Level(level))));
        }
        self.upright_labels(key, bar.right, 1.0, bar);
    }
}
