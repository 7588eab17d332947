//! The positions that play reaches from some starts, and natural numbers as coordinates for them.
//!
//! The spans are only guessed here. The kernel shows that no move leaves them.

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::evaluator::{Evaluator, Point};
use super::kernel::placed;
use crate::game::{Budget, Int, Result};
use crate::linear::{Cond, System, Term};

/// Games are played at random from starts of these two sizes. A bound counts if both show it.
const SIZES: [i64; 2] = [12, 48];
const GAMES: usize = 48;

/// The values that a field takes. `None` is no bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub low: Option<i64>,
    pub high: Option<i64>,
}

/// A span for each field. One that starts below zero is shifted to start there. One without a start is
/// told by two coordinates: its size in its own place, and its sign after the fields.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Chart(pub Vec<Span>);

impl Span {
    pub(crate) const NATURAL: Self = Self { low: Some(0), high: None };

    /// The span of some starts. Values beyond `small` stand for all of their sign, zero apart.
    pub(crate) fn of(low: &Int, high: &Int, small: i64) -> Self {
        let exact = |bound: &Int| bound.to_i64().filter(|bound| (-small..=small).contains(bound));
        match (exact(low), exact(high)) {
            (Some(low), Some(high)) => Self { low: Some(low), high: Some(high) },
            _ => Self { low: (*low >= Int::ZERO).then_some(i64::from(*low > Int::ZERO)), high: None },
        }
    }

    pub(super) fn contains(self, value: i64) -> bool {
        self.low.is_none_or(|low| low <= value) && self.high.is_none_or(|high| value <= high)
    }
}

impl Chart {
    pub(crate) fn natural(width: usize) -> Self {
        Self(vec![Span::NATURAL; width])
    }

    /// The spans that play seems to keep to, if it starts within these.
    pub(crate) fn reached(&self, system: &System, budget: &Budget) -> Result<Self> {
        let game = Evaluator::new(system, false)?;
        let (near, far) = (self.visited(&game, SIZES[0], budget)?, self.visited(&game, SIZES[1], budget)?);
        let span = |(start, near, far): (&Span, (i64, i64), (i64, i64))| {
            let low = start.low.map(|low| (low.min(near.0), low.min(far.0)));
            let high = start.high.map(|high| (high.max(near.1), high.max(far.1)));
            let low =
                low.and_then(|(near, far)| (near == far || near.min(far) >= 0).then_some(near.min(far)));
            Span { low, high: high.filter(|both| both.0 == both.1 && low.is_some()).map(|both| both.0) }
        };
        Ok(Self(itertools::izip!(&self.0, near, far).map(span).collect()))
    }

    /// The least and the greatest value of each field in some games. An end below zero needs no coordinates.
    fn visited(&self, game: &Evaluator, size: i64, budget: &Budget) -> Result<Vec<(i64, i64)>> {
        let (mut random, mut seen) = (fastrand::Rng::with_seed(0), vec![(i64::MAX, i64::MIN); self.0.len()]);
        let mut see = |position: &[i64], goes_on: bool| {
            for (seen, &value) in seen.iter_mut().zip(position).filter(|it| goes_on || *it.1 >= 0) {
                *seen = (seen.0.min(value), seen.1.max(value));
            }
        };
        for _ in 0..GAMES {
            let start = |span: &Span| random.i64(span.low.unwrap_or(-size)..=span.high.unwrap_or(size));
            let mut position: Point = self.0.iter().map(start).collect();
            for _ in 0..if game.is_valid(&position)? { 4 * size } else { 0 } {
                budget.check()?;
                let options = game.moves(&position)?.into_iter().flatten().collect_vec();
                see(&position, !options.is_empty());
                options.iter().for_each(|option| see(option, false));
                // A game that doubles a field has shown that long before the field overflows.
                let is_modest = |option: &Point| option.iter().all(|value| value.abs() <= size * size);
                let Some(next) = random.choice(options).filter(is_modest) else { break };
                position = next;
            }
        }
        Ok(seen)
    }

    /// Whether the coordinates are the fields.
    pub(super) fn is_plain(&self) -> bool {
        self.0.iter().all(|span| span.low.is_some_and(|low| low >= 0))
    }

    /// The span of each coordinate.
    pub(super) fn spans(&self) -> Vec<Span> {
        let shifted = |span: &Span| match span.low {
            Some(low) => Span { low: Some(low.max(0)), high: span.high.map(|high| high - low.min(0)) },
            None => Span::NATURAL,
        };
        self.0
            .iter()
            .map(shifted)
            .chain(self.signed().map(|_| Span { high: Some(1), ..Span::NATURAL }))
            .collect()
    }

    /// The condition that natural coordinates are within their spans.
    pub(super) fn region(&self) -> Cond {
        Cond::all(self.spans().into_iter().enumerate().flat_map(|(var, Span { low, high })| {
            let low = low.filter(|&low| low > 0).map(|low| Cond::at_most(&low.into(), &Term::var(var)));
            low.into_iter().chain(high.map(|high| Cond::at_most(&Term::var(var), &high.into())))
        }))
    }

    pub(super) fn coordinates(&self, position: &[Term]) -> Vec<Term> {
        let own = |(span, field): (&Span, &Term)| match span.low {
            Some(low) => field + -low.min(0),
            None => field.greater(&complement(field)),
        };
        let signs = self.signed().map(|field| Cond::less(&position[field], &Term::default()).into());
        self.0.iter().zip(position).map(own).chain(signs).collect()
    }

    /// The fields, as terms of the coordinates.
    pub(super) fn fields(&self) -> Vec<Term> {
        let mut signs = (self.0.len()..).map(Term::var);
        let field = |(var, span): (usize, &Span)| match (span.low, Term::var(var)) {
            (Some(low), own) => &own + low.min(0),
            (None, own) => {
                Term::choice(Cond::zero(signs.next().unwrap_or_default()), own.clone(), complement(&own))
            }
        };
        self.0.iter().enumerate().map(field).collect()
    }

    /// What the coordinates are called.
    pub(super) fn names(&self, fields: &[String]) -> Vec<String> {
        let name = |term: Term| match term.as_var() {
            Some(field) => fields[field].clone(),
            None => format!("({})", term.python(fields)),
        };
        self.coordinates(&(0..fields.len()).map(Term::var).collect_vec()).into_iter().map(name).collect()
    }

    /// The same game in the coordinates.
    pub(super) fn transformed(&self, system: &System) -> System {
        let mut game =
            System { width: self.spans().len(), ..system.mapped(&placed(&self.fields()), &Term::int) };
        for (clause, original) in game.moves.value.iter_mut().zip(&system.moves.value) {
            for (part, original) in clause.parts.iter_mut().zip(&original.parts) {
                *part = self.coordinates(part);
                for (field, sign) in
                    self.signed().zip(self.0.len()..).filter(|it| original[it.0].as_var() == Some(it.0))
                {
                    (part[field], part[sign]) = (Term::var(field), Term::var(sign));
                }
            }
        }
        game
    }

    fn signed(&self) -> impl Iterator<Item = usize> {
        self.0.iter().positions(|span| span.low.is_none())
    }
}

/// `~term`, which takes the negative numbers to the natural ones and back.
fn complement(term: &Term) -> Term {
    &-term + -1
}
