//! Take-and-break codes with `?` for some digits.

/// A rule, cut where it has such codes.
#[derive(Clone, Debug)]
pub(super) struct Codes {
    /// Each code, after the text that leads up to it.
    codes: Vec<(String, Code)>,
    rest: String,
}

/// What may stand at each place of a code.
type Code = Vec<Vec<char>>;

impl Codes {
    pub fn of(rule: &str) -> Codes {
        let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || "?.![]".contains(letter);
        let (mut codes, mut rest) = (Vec::new(), String::new());
        for line in rule.split_inclusive(['\n', '\r']) {
            let (statements, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
            for piece in statements.split_inclusive(|letter| !is_in_word(letter)) {
                let (word, after) = piece.split_at(piece.trim_end_matches(|letter| !is_in_word(letter)).len());
                if word.contains('?') && word.matches('.').count() == 1 {
                    let code = code(word, rest.trim_end().ends_with("hexadecimal"));
                    codes.push((std::mem::take(&mut rest), code));
                } else {
                    rest += word;
                }
                rest += after;
            }
            rest += comment;
        }
        Codes { codes, rest }
    }

    /// The number of ways to fill them in.
    pub fn count(&self) -> usize {
        self.codes.iter().flat_map(|(_, code)| code).map(Vec::len).fold(1, usize::saturating_mul)
    }

    /// The rule at an index below the count. Codes lose their last zeros, as in the literature.
    pub fn filled(&self, mut index: usize) -> String {
        let mut rule = self.rest.clone();
        for (before, code) in self.codes.iter().rev() {
            let mut word = String::new();
            for digits in code.iter().rev() {
                word.insert(0, digits[index % digits.len()]);
                index /= digits.len();
            }
            let word = word.trim_end_matches('0');
            rule = format!("{before}{word}{}{rule}", if word.ends_with('.') { "0" } else { "" });
        }
        rule
    }
}

fn code(word: &str, says_hexadecimal: bool) -> Code {
    let is_hexadecimal = says_hexadecimal || word.contains(|digit: char| digit.to_digit(16).is_some_and(|it| it > 7));
    // A move that takes nothing must split the heap.
    let (whole, fraction) = if is_hexadecimal { ("048C", "0123456789ABCDEF") } else { ("04", "01234567") };
    let choices = |(place, digit): (usize, char)| match digit {
        '?' if word[place..].contains('.') => whole.chars().collect(),
        '?' => fraction.chars().collect(),
        _ => vec![digit],
    };
    word.char_indices().map(choices).collect()
}
