//! The `plot` command: its arguments, the terminal's size, and the picture's file.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::json;

use super::args::{Common, GameArgs};
use super::files::{self, taken, unwritable};
use super::job::Job;
use super::requests::given;
use super::{Status, requests, text};
use crate::base::{Error, Result};
use crate::commands::plot::{self, Format, LEAST_TEXT, Request};
use crate::plot::picture::Picture;

const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// A larger terminal makes a plot no clearer.
const LARGEST: (u32, u32) = (160, 36);

/// A picture of the values, in the terminal or as PNG or SVG
#[derive(clap::Args)]
#[command(after_help = "Heaps are drawn as points, and pairs as a heat map. Add -o FILE.png or -o FILE.svg for a file.

Examples:
  grundy plot grundys-game --to 2000
  grundy plot root-nim --to 10^18
  grundy plot kayles --to 143 --fold
  grundy plot wythoff --to 100 --losing
  grundy plot mancala --to 60
  grundy plot mancala 57")]
pub(super) struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// After `mancala`: draw the one board of N stones
    #[arg(value_name = "N")]
    stones: Vec<String>,
    /// The last heap, or the greatest coordinate
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    to: Option<String>,
    /// The first heap, or the least coordinate [default: 0]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    from: Option<String>,
    /// 2, for the pairs of a game that has other positions too
    #[arg(long, value_name = "K")]
    length: Option<String>,
    /// Show only which positions are lost
    #[arg(long, visible_alias = "outcomes")]
    losing: bool,
    /// Draw the table in rows of this length, or of the game's own period
    #[arg(long, value_name = "PERIOD", num_args = 0..=1, default_missing_value = "auto")]
    fold: Option<String>,
    /// Which axes are logarithmic [default: where it helps; alone: x]
    #[arg(long, value_name = "AXES", num_args = 0..=1, default_missing_value = "x")]
    log: Option<Axes>,
    /// Write the picture to this file, which ends in .png or .svg
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The width and height, in pixels or in characters, as in 1600x1000
    #[arg(long, value_name = "WxH")]
    size: Option<String>,
    /// A title in place of the rule
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Axes {
    X,
    Y,
    Xy,
    None,
}

pub(super) fn run(args: Args, common: &Common) -> Result<Status> {
    let format = args.output.as_deref().map_or_else(|| Ok(text_format(common)), file_format)?;
    let size = args.size.as_deref().map(size).transpose()?;
    let request = Request {
        game: requests::game(&args.game, &args.stones, common)?,
        from: given("--from", args.from),
        to: given("--to", args.to),
        length: given("--length", args.length),
        stones: given("N", (!args.stones.is_empty()).then(|| args.stones.join(" "))),
        losing: args.losing,
        fold: given("--fold", args.fold),
        log: args.log.map(|axes| [matches!(axes, Axes::X | Axes::Xy), matches!(axes, Axes::Y | Axes::Xy)]),
        title: args.title,
        format,
        size: size.or_else(|| terminal_size().filter(|_| args.output.is_none())),
    };
    let job = Job::start(common, Some(DEFAULT_TIME))?;
    let report = plot::run(&request, &job.budget)?;
    let (evidence, reason) = (report.evidence, &report.reason);
    match &args.output {
        None => {
            let picture = String::from_utf8_lossy(&report.picture);
            job.answer(&json!({ "picture": picture, "evidence": evidence, "reason": reason }), |out| {
                out.write_all(&report.picture)?;
                text::grounds(evidence, reason, out)
            })?;
        }
        Some(path) => {
            job.supervisor.stop_the_clock();
            files::write(path, &report.picture)?;
            job.answer(&json!({ "file": path.to_string_lossy(), "evidence": evidence, "reason": reason }), |out| {
                text::heading(evidence, &[], out)?;
                writeln!(out, "Wrote {}.", path.display())?;
                text::grounds(evidence, reason, out)
            })?;
        }
    }
    Ok(Status::Answered)
}

fn text_format(common: &Common) -> Format {
    // Making the stream is what turns on a Windows console's colours, if it has them.
    let is_plain = common.json || anstream::stdout().current_choice() != anstream::ColorChoice::AlwaysAnsi;
    if is_plain { Format::Text } else { Format::Colour }
}

fn terminal_size() -> Option<(u32, u32)> {
    let (columns, lines) = terminal_size::terminal_size_of(io::stdout())?;
    // The grounds and the prompt follow the plot.
    let lines = u32::from(lines.0).saturating_sub(3);
    Some((u32::from(columns.0).clamp(LEAST_TEXT.0, LARGEST.0), lines.clamp(LEAST_TEXT.1, LARGEST.1)))
}

fn size(text: &str) -> Result<(u32, u32)> {
    let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
    size.ok_or_else(|| Error::input(format!("`--size` cannot be `{text}`")).cure("write it like `1600x1000`"))
}

/// Also refuses a path that would be found wrong only after the work. Nothing but an earlier plot is written over.
fn file_format(path: &Path) -> Result<Format> {
    let format = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "png" => Format::Png,
        Some(extension) if extension == "svg" => Format::Svg,
        _ => {
            let error = Error::input(format!("{} is not the name of a picture", path.display()));
            return Err(error.cure("end it in `.png` or `.svg`"));
        }
    };
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    folder.map(fs::metadata).transpose().map_err(|cause| unwritable(path, cause))?;
    if path.metadata().is_ok_and(|it| it.len() > 0) {
        let mut start = Vec::new();
        File::open(path).and_then(|file| file.take(512).read_to_end(&mut start)).map_err(|it| unwritable(path, it))?;
        if !Picture::has_made(&start) {
            return Err(taken(path, "a plot"));
        }
    }
    Ok(format)
}
