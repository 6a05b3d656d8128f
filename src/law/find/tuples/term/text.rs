//! Terms in the rule language.

use super::{Binary, Fold, List, Op, Smaller, Term, Unary};
use crate::law::notation::tuple;
use crate::number::Int;

/// What the leaves of a term are called.
#[derive(Clone, Debug)]
pub(in super::super) struct Names {
    pub coordinates: Vec<String>,
    /// The position as a tuple.
    pub whole: String,
    pub dials: Vec<String>,
    /// The names that mean something in the rule.
    pub taken: Vec<String>,
}

/// How tightly a text binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Choice,
    Or,
    And,
    Not,
    Comparison,
    Bits,
    Sum,
    Product,
    Power,
    Atom,
}

type Text = (String, Level);

struct Writer<'n> {
    names: &'n Names,
    /// The position at which [`Op::Inner`] is taken.
    inner: Option<&'n Smaller>,
    helpers: Vec<String>,
    /// The position, or the argument of the helper that is being written.
    whole: String,
    /// The item and the given term of the list that is being mapped.
    item: (String, Option<Term>),
}

impl Names {
    /// The formula, after the helpers that it needs.
    pub fn formula(&self, term: &Term, inner: Option<&Smaller>) -> String {
        let mut writer =
            Writer { names: self, inner, helpers: Vec::new(), whole: self.whole.clone(), item: (String::new(), None) };
        let body = writer.term(term).0;
        writer.helpers.into_iter().chain([body]).collect::<Vec<_>>().join("; ")
    }

    fn fresh(&self, name: &str) -> String {
        let mut name = name.to_owned();
        while self.taken.contains(&name) {
            name.push('_');
        }
        name
    }
}

impl Writer<'_> {
    fn at_least(&mut self, level: Level, term: &Term) -> String {
        let (text, own) = self.term(term);
        if own < level { format!("({text})") } else { text }
    }

    fn listed(&mut self, terms: &[Term]) -> String {
        terms.iter().map(|term| self.term(term).0).collect::<Vec<_>>().join(", ")
    }

    fn term(&mut self, term: &Term) -> Text {
        let atom = match term.parts() {
            (Op::Number(number), _) if number.is_negative() => return (number.to_string(), Level::Product),
            (Op::Number(number), _) => number.to_string(),
            (Op::Coordinate(index), _) => self.names.coordinates[*index].clone(),
            (Op::Dial(index), _) => self.names.dials[*index].clone(),
            (Op::Inner, _) => match self.inner {
                Some(Smaller::Numbers(terms)) => format!("g({})", self.listed(terms)),
                Some(Smaller::List(list)) => format!("g({})", self.argument(list)),
                Some(Smaller::WithoutFirst) => format!("g({}[1:])", self.whole),
                Some(Smaller::WithoutLast) | None => format!("g({}[:-1])", self.whole),
            },
            (Op::Item, _) => self.item.0.clone(),
            (Op::Place, _) => self.names.fresh("i"),
            (Op::Given, _) => return self.term(&self.item.1.clone().unwrap_or(0.into())),
            (Op::Unary(op), args) => return self.unary(*op, &args[0]),
            (Op::Binary(op), args) => return self.binary(*op, args),
            (Op::If, args) => {
                let [condition, if_true] = [&args[0], &args[1]].map(|arg| self.at_least(Level::Or, arg));
                return (format!("{if_true} if {condition} else {}", self.term(&args[2]).0), Level::Choice);
            }
            (Op::Table(table), args) => format!("{}[{}]", tuple(table), self.term(&args[0]).0),
            (Op::Among(positions), _) => return self.among("in", positions),
            (Op::Named(name), args) => {
                let whole = std::mem::replace(&mut self.whole, "ys".into());
                let definition = format!("(ys) = {}", self.term(&args[0]).0);
                self.whole = whole;
                format!("{}({})", self.helper(name, &definition), self.whole)
            }
            (Op::Fold(fold, list), args) => self.fold(*fold, list, args),
        };
        (atom, Level::Atom)
    }

    fn among(&self, test: &str, positions: &[Vec<Int>]) -> Text {
        let positions: Vec<String> = positions.iter().map(tuple).collect();
        (format!("{} {test} {{{}}}", self.whole, positions.join(", ")), Level::Comparison)
    }

    fn unary(&mut self, op: Unary, operand: &Term) -> Text {
        let (x, tight) = (self.term(operand).0, self.at_least(Level::Atom, operand));
        match op {
            Unary::Not => match operand.parts().0 {
                Op::Among(positions) => self.among("not in", positions),
                _ => (format!("not {}", self.at_least(Level::Comparison, operand)), Level::Not),
            },
            Unary::Abs => (format!("abs({x})"), Level::Atom),
            Unary::LowBit => (format!("{tight} & -{tight}"), Level::Bits),
            Unary::HighBit => (format!("2**ilog({x}, 2)"), Level::Power),
            Unary::Valuation => (format!("valuation({x}, 2)"), Level::Atom),
            Unary::Log => (format!("ilog({x}, 2)"), Level::Atom),
            Unary::OddPart => (format!("{tight} >> valuation({x}, 2)"), Level::Bits),
            Unary::Popcount => (format!("popcount({x})"), Level::Atom),
            Unary::Isqrt => (format!("isqrt({x})"), Level::Atom),
            Unary::LeastFibonacci => (format!("zeckendorf({x})[0]"), Level::Atom),
        }
    }

    fn binary(&mut self, op: Binary, args: &[Term]) -> Text {
        let (sign, level) = match op {
            Binary::Min | Binary::Max | Binary::Gcd | Binary::NimProduct => return self.call(op, args),
            Binary::Multiply if args[0] == args[1] => {
                return (format!("{}**2", self.at_least(Level::Atom, &args[0])), Level::Power);
            }
            Binary::Add => (" + ", Level::Sum),
            Binary::Subtract => (" - ", Level::Sum),
            Binary::Multiply => ("*", Level::Product),
            Binary::Divide => (" // ", Level::Product),
            Binary::Modulo => (" % ", Level::Product),
            Binary::Xor => (" xor ", Level::Bits),
            Binary::And => (" & ", Level::Bits),
            Binary::Or => (" | ", Level::Bits),
            Binary::Equal => (" == ", Level::Comparison),
            Binary::Unequal => (" != ", Level::Comparison),
            Binary::Less => (" < ", Level::Comparison),
            Binary::AtMost => (" <= ", Level::Comparison),
            Binary::Both => (" and ", Level::And),
            Binary::Either => (" or ", Level::Or),
        };
        // Few readers know how tightly the operations on bits bind, so those get brackets.
        let operand = |writer: &mut Self, arg: &Term, is_left: bool| {
            let chains = *arg.parts().0 == Op::Binary(op) && op.commutes() && !op.is_comparison();
            let least = match level {
                _ if chains => level,
                Level::Bits => Level::Power,
                Level::Comparison => Level::Sum,
                Level::Sum if !is_left => Level::Product,
                Level::Product if !is_left || op == Binary::Multiply => Level::Power,
                _ => level,
            };
            writer.at_least(least, arg)
        };
        let (left, right) = (operand(self, &args[0], true), operand(self, &args[1], false));
        match op {
            Binary::Less if args[0].as_number().is_some() => (format!("{right} > {left}"), level),
            Binary::AtMost if args[0].as_number().is_some() => (format!("{right} >= {left}"), level),
            Binary::Add if args[0].as_number().is_some_and(|it| it >= 0) => (format!("{right}{sign}{left}"), level),
            _ => (format!("{left}{sign}{right}"), level),
        }
    }

    fn call(&mut self, op: Binary, args: &[Term]) -> Text {
        let mut all = Vec::new();
        for arg in args {
            let chains = *arg.parts().0 == Op::Binary(op) && op != Binary::NimProduct;
            all.extend_from_slice(if chains { arg.parts().1 } else { std::slice::from_ref(arg) });
        }
        let name = match op {
            Binary::Min => "min",
            Binary::Max => "max",
            Binary::Gcd => "gcd",
            _ => "nimprod",
        };
        (format!("{name}({})", self.listed(&all)), Level::Atom)
    }

    /// Defines a helper once, and gives its name. `@` in the definition stands for that.
    fn helper(&mut self, name: &str, definition: &str) -> String {
        let numbered = (1..).map(|count| if count == 1 { name.into() } else { format!("{name}{count}") });
        for name in numbered.map(|name: String| self.names.fresh(&name)) {
            let statement = format!("let @{definition}").replace('@', &name);
            if self.helpers.contains(&statement) {
                return name;
            }
            if !self.helpers.iter().any(|other| other.starts_with(&format!("let {name}("))) {
                self.helpers.push(statement);
                return name;
            }
        }
        unreachable!("there is no end of names")
    }

    fn nim_sum(&mut self) -> String {
        self.helper("nimsum", "(ys) = ys[0] xor @(ys[1:]) if len(ys) > 0 else 0")
    }

    /// The list as the lone argument of a call.
    fn argument(&mut self, list: &List) -> String {
        let text = self.list(list);
        if matches!(list, List::Mapped { .. }) { text[1..text.len() - 1].into() } else { text }
    }

    fn fold(&mut self, fold: Fold, list: &List, args: &[Term]) -> String {
        let function = match fold {
            Fold::Len => "len".into(),
            Fold::Sum => "sum".into(),
            Fold::Min => "min".into(),
            Fold::Max => "max".into(),
            Fold::Gcd => "gcd".into(),
            Fold::Xor => self.nim_sum(),
            Fold::At => return format!("{}[{}]", self.list(list), self.listed(args)),
            Fold::Distinct => return format!("len({{*{}}})", self.list(list)),
            Fold::Missing => return format!("mex({{0, *{}}})", self.list(list)),
            Fold::Lead => self.helper("leading", "(ys) = min(i for i in 0..len(ys) if i == len(ys) or not ys[i])"),
            Fold::Columns => {
                let count = "(ys, m) = sum(sum((y >> j) & 1 for y in ys) % m != 0 for j in 0..ilog(max({1, *ys}), 2))";
                return format!("{}({}, {})", self.helper("uneven_bits", count), self.list(list), self.listed(args));
            }
            Fold::Welter => {
                let (nim_sum, mate) = (self.nim_sum(), self.helper("mate", "(x, y) = x xor y xor ((x xor y) - 1)"));
                let matings = format!("{nim_sum}({mate}(ys[0], y) for y in ys[1:])");
                self.helper("welter", &format!("(ys) = ys[0] xor {matings} xor @(ys[1:]) if len(ys) > 0 else 0"))
            }
        };
        format!("{function}({})", self.argument(list))
    }

    fn list(&mut self, list: &List) -> String {
        let (function, of) = match list {
            List::Whole => return self.whole.clone(),
            List::Sorted(of) => ("sorted".into(), of),
            List::Reversed(of) => ("reversed".into(), of),
            List::Alternate(of, first) => {
                let name = if *first == 0 { "even_places" } else { "odd_places" };
                (self.helper(name, &format!("(ys) = (ys[i] for i in 0..<len(ys) if i % 2 == {first})")), of)
            }
            List::Gaps { of, floor, spacing } => {
                let [floor, spacing] = [floor, spacing].map(|it| if *it == 0 { "".into() } else { format!(" - {it}") });
                let gap = format!("ys[i] - ys[i-1]{spacing} if i > 0 else ys[0]{floor}");
                (self.helper("gaps", &format!("(ys) = (({gap}) for i in 0..<len(ys))")), of)
            }
            List::Mapped { of, item, keep, given } => return self.mapped(of, item, keep.as_ref(), given),
        };
        format!("{function}({})", self.argument(of))
    }

    fn mapped(&mut self, of: &List, item: &Term, keep: Option<&Term>, given: &Option<Term>) -> String {
        let uses_place = |term: &Term| term.subterms().iter().any(|it| *it.parts().0 == Op::Place);
        let (source, x, i) = (self.list(of), self.names.fresh("x"), self.names.fresh("i"));
        let (name, clause) = match uses_place(item) || keep.is_some_and(uses_place) {
            true => (format!("{source}[{i}]"), format!("for {i} in 0..<len({})", self.argument(of))),
            false => (x.clone(), format!("for {x} in {source}")),
        };
        let outer = std::mem::replace(&mut self.item, (name, given.clone()));
        let item = self.at_least(Level::Or, item);
        let keep = keep.map(|keep| format!(" if {}", self.at_least(Level::Or, keep))).unwrap_or_default();
        self.item = outer;
        format!("({item} {clause}{keep})")
    }
}
