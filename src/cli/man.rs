//! The man page: the help of every command, in roff.

use std::io;

use clap::CommandFactory;
use clap_mangen::Man;

use super::args::Cli;

type Section = fn(&Man, &mut dyn io::Write) -> io::Result<()>;

pub(super) fn page() -> String {
    let mut program = Cli::command().disable_help_subcommand(true);
    program.build();
    let mut page = roff(&program, &[Man::render_title, Man::render_name_section, Man::render_synopsis_section]);
    page += &format!(".SH DESCRIPTION\n{}{}", verbatim(&program), roff(&program, &[Man::render_options_section]));
    for command in program.get_subcommands() {
        let command = command.clone().mut_args(|arg| {
            let is_common = arg.is_global_set() || arg.get_id() == "help";
            if is_common { arg.hide(true) } else { arg }
        });
        let sections = [Man::render_synopsis_section, Man::render_description_section, Man::render_options_section];
        let text = roff(&command, &sections);
        let lines: Vec<&str> = text.lines().map(|line| if line.starts_with(".SH") { ".PP" } else { line }).collect();
        page +=
            &format!(".SH {}\n{}\n.PP\n{}", command.get_name().to_uppercase(), lines.join("\n"), verbatim(&command));
    }
    page
}

fn roff(command: &clap::Command, sections: &[Section]) -> String {
    let (man, mut bytes) = (Man::new(command.clone()), Vec::new());
    sections.iter().try_for_each(|section| section(&man, &mut bytes)).expect("a vector takes any bytes");
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The examples, with their lines kept as they are.
fn verbatim(command: &clap::Command) -> String {
    let text = roff(command, &[Man::render_extra_section]);
    format!(".nf\n{}.fi\n", text.split_once(".SH EXTRA\n").map_or("", |(_, examples)| examples))
}
