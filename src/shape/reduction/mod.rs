//! Tuples that are positions of smaller games in disguise.

mod coordinates;
mod slices;

use crate::base::{Budget, Result};
use crate::number::Int;
use crate::rules::{Position, Rules};
use slices::Slices;

/// A tuple of some length plays as the sum of its [`Component`]s.
pub(crate) struct Reduction {
    pub length: usize,
    way: Way,
}

enum Way {
    /// Some coordinates never change, and so are parameters of a game on the others.
    Slices(Slices),
    /// Each move changes one coordinate, whatever the others are. These are their games.
    Coordinates(Vec<Rules>),
}

/// Some coordinates of a tuple, as a position of a smaller game.
pub(crate) struct Component {
    /// Components with equal keys play the same game.
    pub key: Vec<Int>,
    pub position: Position,
    places: Vec<usize>,
}

impl Reduction {
    pub fn of(rules: &Rules, length: usize, budget: &Budget) -> Option<Reduction> {
        if rules.start.iter().any(|start| start.pattern.fits(Some(length))) {
            return None;
        }
        let way = Slices::of(rules, length)
            .map(Way::Slices)
            .or_else(|| Reduction::games_of_coordinates(rules, length, budget).map(Way::Coordinates))?;
        Some(Reduction { length, way })
    }

    /// The game on heaps that each coordinate plays, if a tuple in normal play is their sum.
    pub fn games_of_coordinates(rules: &Rules, length: usize, budget: &Budget) -> Option<Vec<Rules>> {
        coordinates::games_of(rules, length, budget)
    }

    /// Whether a tuple has just one component, so that the two have the same outcome.
    pub fn is_one_to_one(&self) -> bool {
        matches!(self.way, Way::Slices(_))
    }

    pub fn components(&self, tuple: &Position) -> Vec<Component> {
        let numbers = tuple.coordinates();
        let component = |key, places: Vec<usize>| {
            let position = match places[..] {
                [place] => Position::Heap(numbers[place].clone()),
                _ => Position::Tuple(places.iter().map(|place| numbers[*place].clone()).collect()),
            };
            Component { key, position, places }
        };
        match &self.way {
            Way::Slices(slices) => vec![component(slices.fixed_numbers(numbers), slices.moving.clone())],
            Way::Coordinates(games) => (0..self.length)
                .map(|place| {
                    let twin = games.iter().position(|game| game.is_same_as(&games[place])).unwrap_or(place);
                    component(vec![Int::from_usize(twin)], vec![place])
                })
                .collect(),
        }
    }

    /// The game of the components with this key.
    pub fn game(&self, rules: &Rules, key: &[Int], budget: &Budget) -> Result<Rules> {
        match &self.way {
            Way::Slices(slices) => slices.at(rules, key, budget),
            Way::Coordinates(games) => Ok(games[key[0].saturating_u64() as usize].clone()),
        }
    }

    pub fn statement(&self) -> &'static str {
        match &self.way {
            Way::Slices(slices) if slices.moving.len() == 1 => {
                "Only one coordinate ever changes, so each tuple is a heap in a game of its own."
            }
            Way::Slices(_) => "Some coordinates never change, so they pick a game for the others.",
            Way::Coordinates(_) => "Each move changes one coordinate, so a tuple is a sum of heaps.",
        }
    }
}

impl Component {
    /// The tuple, with this component moved to another position of its game.
    pub fn moved(&self, tuple: &Position, to: &Position, is_symmetric: bool) -> Position {
        let mut numbers = tuple.coordinates().to_vec();
        for (place, number) in self.places.iter().zip(to.coordinates()) {
            numbers[*place] = number.clone();
        }
        if is_symmetric {
            numbers.sort_unstable();
        }
        Position::Tuple(numbers.into())
    }
}
