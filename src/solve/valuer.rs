//! Single values of positions and sums: from an oracle where one knows them, and else by search.

use std::fmt::Debug;
use std::hash::Hash;
use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::{
    Approach, Asked, Meter, Miseres, Part, Partisans, Search, SharedGame, Straying, Verdict, theories,
};
use crate::game::{
    Answer, Budget, Certainty, Convention, Error, ErrorKind, Int, Limit, Move, Moves, Options, Oracle,
    Outcome, Quantity, Result, Value,
};

/// What the engines need of a position.
pub(crate) trait Key: Clone + Ord + Hash + Debug {}

impl<P: Clone + Ord + Hash + Debug> Key for P {}

const AS_ASKED: &str = "a theory gives the kind of value that it is asked for";

struct Member<'g, P> {
    game: SharedGame<'g, P>,
    /// Each with whether it has given a value since the last [`Valuer::sources`].
    oracles: Vec<(Arc<dyn Oracle<P> + 'g>, bool)>,
    /// A search for Grundy values has met a cycle, a runaway or an end that the last mover does not win.
    lacks_grundy: bool,
}

/// Values the positions of some games, and their sums. What it finds is kept for the next question.
pub(crate) struct Valuer<'g, P> {
    members: Vec<Member<'g, P>>,
    pub(super) search: Search<'g, P>,
    /// What those two theories have found, once they are asked.
    pub(super) partisans: Option<Box<Partisans>>,
    pub(super) miseres: Option<Box<Miseres>>,
    /// The convention of the sums of all the games.
    pub convention: Convention,
    pub options: Options,
    /// How many plies ahead it looks, if not to the end. Play changes this from move to move.
    pub depth: Option<u32>,
}

impl<'g, P: Key> Valuer<'g, P> {
    pub(crate) fn new(games: Vec<(SharedGame<'g, P>, Approach<'g, P>)>, options: &Options) -> Result<Self> {
        let convention = Convention::joint(games.iter().map(|(game, _)| game.convention()))?;
        convention.require(convention.main_quantity())?;
        if let Some(quantity) = options.value.filter(|&value| !convention.sided || value != Quantity::Outcome)
        {
            convention.require(quantity)?;
        }
        if options.depth.is_some() && convention.main_quantity() != Quantity::Outcome {
            return Err(Error::input(
                "`--depth` is for games that are won or lost, not for scores, payoffs, or `left` and `right`",
            ));
        }
        let (members, approaches) = games
            .into_iter()
            .map(|(game, approach)| {
                let convention = game.convention();
                (Member { game, oracles: Vec::new(), lacks_grundy: false }, (approach, convention))
            })
            .unzip();
        let search = Search::new(approaches, convention, &options.budget);
        Ok(Self {
            members,
            search,
            partisans: None,
            miseres: None,
            convention,
            options: options.clone(),
            depth: options.depth,
        })
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.options.budget
    }

    pub(crate) fn meter(&self) -> Rc<Meter> {
        self.search.meter.clone()
    }

    pub(crate) fn add_oracle(&mut self, game: usize, oracle: Arc<dyn Oracle<P> + 'g>) {
        self.members[game].oracles.push((oracle, false));
    }

    /// Refuses a position that play may not start from.
    pub(crate) fn admit(&mut self, part: &Part<P>) -> Result<()> {
        if !self.is_valid(part)? {
            return Err(Error::input(format!("{:?} is no valid position of this game", part.position)));
        }
        Ok(())
    }

    /// Whether play may start from a position.
    pub(crate) fn is_valid(&mut self, part: &Part<P>) -> Result<bool> {
        self.search.admit(part.game, &part.position);
        self.members[part.game].game.is_valid(&part.position, self.budget())
    }

    /// Runs `ask` with a search that may list this many moves; `None` if that is not enough.
    pub(crate) fn capped<T>(
        &mut self,
        work: u64,
        ask: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.meter().capped(work, None, || ask(self))
    }

    /// The distinct moves from a position, in the game's order.
    pub(crate) fn moves(&self, part: &Part<P>) -> Result<Vec<Move<P>>> {
        const MOST: usize = 4_000_000;
        let moves = self.first_moves(part, MOST)?;
        if moves.is_full() {
            return Err(Error::limit(Limit::Size, format!("a position has more than {MOST} moves to list")));
        }
        Ok(moves.distinct())
    }

    pub(crate) fn first_moves(&self, part: &Part<P>, most: usize) -> Result<Moves<P>> {
        let mut moves = Moves::at_most(most);
        self.members[part.game].game.moves(&part.position, &mut moves, self.budget())?;
        Ok(moves)
    }

    /// How many moves a position has, unless they are more than `most` or slow to list.
    pub(crate) fn count_moves(&self, part: &Part<P>, most: usize) -> Option<usize> {
        Moves::quickly(&*self.members[part.game].game, &part.position, most, self.budget())
            .map(|moves| moves.len())
    }

    /// What the first oracle that knows has to say.
    pub(crate) fn consult<T>(
        &mut self,
        game: usize,
        ask: impl Fn(&dyn Oracle<P>, &Budget) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        for (oracle, used) in &mut self.members[game].oracles {
            if let Some(reply) = ask(&**oracle, &self.options.budget)? {
                *used = true;
                return Ok(Some(reply));
            }
        }
        Ok(None)
    }

    /// A theorem's whole answer about a sum of one game.
    pub(crate) fn by_theorem(&mut self, parts: &[Part<P>], with_moves: bool) -> Result<Option<Answer<P>>> {
        let Ok(game) = parts.iter().map(|part| part.game).all_equal_value() else { return Ok(None) };
        if self.depth.is_some() || self.members[game].oracles.is_empty() {
            return Ok(None);
        }
        let positions = parts.iter().map(|part| part.position.clone()).collect_vec();
        self.consult(game, |oracle, budget| oracle.answer(&positions, with_moves, budget))
    }

    /// What the values since the last call rest on.
    pub(crate) fn sources(&mut self) -> (String, Certainty) {
        let (mut methods, mut certainty) = (Vec::new(), Certainty::Exact);
        for (oracle, used) in self.members.iter_mut().flat_map(|member| &mut member.oracles) {
            if std::mem::take(used) {
                methods.push(oracle.method());
                certainty = certainty.max(oracle.certainty());
            }
        }
        methods.extend(self.search.used.take().map(|(engine, runner)| match (runner, self.depth) {
            ("", _) => engine.to_owned(),
            (_, None) => format!("{engine} on {runner}"),
            (_, Some(depth)) => format!("search to depth {depth} on {runner}"),
        }));
        (methods.into_iter().unique().join("; "), certainty)
    }

    /// Any one value of a sum.
    pub(crate) fn value(&mut self, parts: &[Part<P>], quantity: Quantity) -> Result<Value> {
        self.convention.require(quantity)?;
        match (self.depth, quantity) {
            (Some(depth), Quantity::Outcome) => Ok(Value::Outcome(self.within(parts, depth)?.outcome())),
            (Some(depth), Quantity::Plies) => Ok(Value::of_plies(self.within(parts, depth)?.plies())),
            _ => self.by_theory(parts, quantity, Straying::Follow),
        }
    }

    /// What the first theory that covers this sum makes of it.
    fn by_theory(&mut self, parts: &[Part<P>], quantity: Quantity, straying: Straying) -> Result<Value> {
        let asked = Asked { parts, quantity, straying };
        let value = theories().into_iter().find_map(|theory| theory.value(self, &asked).transpose());
        value.unwrap_or_else(|| Err(Error::undefined(format!("this sum has no {}", quantity.noun()))))
    }

    /// The value that an oracle has of a part.
    pub(crate) fn known(
        &mut self,
        Part { game, position }: &Part<P>,
        quantity: Quantity,
    ) -> Result<Option<Value>> {
        self.consult(*game, |oracle, budget| oracle.value(position, quantity, budget))
    }

    pub(crate) fn grundy(&mut self, part: &Part<P>) -> Result<Int> {
        self.convention.require(Quantity::Grundy)?;
        self.grundy_of(part.game, &part.position, Straying::Follow)
    }

    pub(super) fn grundy_of(&mut self, game: usize, position: &P, straying: Straying) -> Result<Int> {
        match self.consult(game, |oracle, budget| oracle.grundy(position, budget))? {
            Some(value) => Ok(value),
            None => self.search.grundy(game, position, straying),
        }
    }

    /// The Grundy value of each part, or `None` if one of them has none.
    pub(crate) fn grundy_values(&mut self, parts: &[Part<P>]) -> Result<Option<Vec<Int>>> {
        if !self.convention.has(Quantity::Grundy) {
            return Ok(None);
        }
        let mut values = Vec::with_capacity(parts.len());
        for Part { game, position } in parts {
            if self.members[*game].lacks_grundy {
                return Ok(None);
            }
            match self.grundy_of(*game, position, Straying::Stop) {
                Ok(value) => values.push(value),
                Err(error)
                    if matches!(error.kind(), ErrorKind::Undefined | ErrorKind::Limit(Limit::Runaway)) =>
                {
                    self.budget().reason(error.message());
                    self.members[*game].lacks_grundy = true;
                    return Ok(None);
                }
                Err(error) => return Err(error),
            }
        }
        Ok(Some(values))
    }

    /// Whether these positions of one game have this Grundy value in all.
    pub(super) fn have_grundy(&mut self, game: usize, positions: &[P], value: &Int) -> Result<bool> {
        if self.asks_questions(game) {
            return value.to_u32().map_or(Ok(false), |value| self.search.have_grundy(game, positions, value));
        }
        let mut sum = Int::ZERO;
        for position in positions {
            sum ^= self.grundy_of(game, position, Straying::Follow)?;
        }
        Ok(sum == *value)
    }

    pub(super) fn asks_questions(&self, game: usize) -> bool {
        self.search.approach(game).asks_questions && self.members[game].oracles.is_empty()
    }

    pub(crate) fn outcome(&mut self, parts: &[Part<P>]) -> Result<Outcome> {
        Ok(self.value(parts, Quantity::Outcome)?.outcome().expect(AS_ASKED))
    }

    pub(super) fn outcome_with(&mut self, parts: &[Part<P>], straying: Straying) -> Result<Outcome> {
        Ok(self.by_theory(parts, Quantity::Outcome, straying)?.outcome().expect(AS_ASKED))
    }

    pub(super) fn within(&mut self, parts: &[Part<P>], depth: u32) -> Result<Verdict> {
        self.search.whole(parts, Quantity::Outcome, &|values, graph, node| values.within(graph, node, depth))
    }

    /// The plies of a win or a loss.
    pub(crate) fn plies(&mut self, parts: &[Part<P>]) -> Result<Option<u64>> {
        Ok(self.value(parts, Quantity::Plies)?.into_int().and_then(|plies| plies.to_u64()))
    }

    pub(super) fn verdict(
        &mut self,
        parts: &[Part<P>],
        depth: Option<u32>,
        straying: Straying,
    ) -> Result<(Outcome, Option<u64>)> {
        if let ([Part { game, position }], None) = (parts, depth) {
            let known = |oracle: &dyn Oracle<P>, budget: &Budget| {
                let Some(plies) = oracle.value(position, Quantity::Plies, budget)? else { return Ok(None) };
                Ok(oracle
                    .outcome(position, budget)?
                    .map(|it| (it, plies.into_int().and_then(|it| it.to_u64()))))
            };
            if let Some(verdict) = self.consult(*game, known)? {
                return Ok(verdict);
            }
        }
        let verdict = match depth {
            Some(depth) => self.within(parts, depth)?,
            None => self.search.whole(parts, Quantity::Plies, &|values, graph, node| {
                values.verdict(graph, node, straying)
            })?,
        };
        Ok((verdict.outcome(), verdict.plies()))
    }

    pub(crate) fn score(&mut self, parts: &[Part<P>]) -> Result<Int> {
        Ok(self.value(parts, Quantity::Score)?.into_int().expect(AS_ASKED))
    }

    /// What each seat gets when `seat` is to move.
    pub(crate) fn payoffs(&mut self, parts: &[Part<P>], seat: usize) -> Result<Vec<Int>> {
        self.convention.require(Quantity::Payoffs)?;
        if seat == 0
            && let Some(payoffs) = self.by_theorem(parts, false)?.and_then(|answer| answer.payoffs)
        {
            return Ok(payoffs);
        }
        self.search.whole(parts, Quantity::Payoffs, &|values, graph, node| values.payoffs(graph, node, seat))
    }
}

pub(crate) fn nim_sum(values: &[Int]) -> Int {
    values.iter().fold(Int::ZERO, |sum, value| sum ^ value)
}

impl<P: Clone> Part<P> {
    /// The sum after the part with this index has become `to`.
    pub(crate) fn after(parts: &[Self], index: usize, to: &[P]) -> Vec<Self> {
        let game = parts[index].game;
        let made = to.iter().map(|position| Self { game, position: position.clone() });
        parts[..index].iter().cloned().chain(made).chain(parts[index + 1..].iter().cloned()).collect()
    }
}
